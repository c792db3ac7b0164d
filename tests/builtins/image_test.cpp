#include <algorithm>
#include <array>
#include <map>

#include "builtins/elementwise.hpp"

namespace lockstep::test {
namespace {

using Color = std::array<float, 4>;

class Images : public ClTest {
 protected:
  Memory createImage(cl_image_format format, const cl_image_desc& shape, const void* pixels) {
    cl_int status = CL_SUCCESS;
    Memory image(clCreateImage(context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format, &shape,
                               const_cast<void*>(pixels), &status));
    check(status, "clCreateImage");
    return image;
  }

  /// Writes `color` to the second of three pixels, and checks the bytes of all three and the colour read back.
  template <typename Channel, typename Component>
  void expectPixel(cl_image_format format, const std::array<Component, 4>& color, const std::vector<Channel>& stored,
                   const std::array<Component, 4>& readBack) {
    SCOPED_TRACE(testing::Message() << std::hex << format.image_channel_order << " " << format.image_channel_data_type);
    const std::string type = typeName<Component>();
    Kernel& kernel = kernels_[type];
    if (kernel == nullptr) {
      const std::string suffix = type == "uint" ? "ui" : type.substr(0, 1);
      kernel =
          buildKernel(R"(kernel void test(read_write image2d_t image, global T* color) {
                                WRITE(image, (int2)(1, 0), *color);
                                WRITE(image, (int2)(-1, 0), *color);
                                WRITE(image, (int2)(0, 1), *color);
                                atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
                                *color = READ(image, (int2)(1, 0));
                              })",
                      "-cl-std=CL3.0 -DT=" + type + "4 -DREAD=read_image" + suffix + " -DWRITE=write_image" + suffix);
    }
    std::vector<Channel> pixels(3 * stored.size());
    const Memory image =
        createImage(format, {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 1}, pixels.data());
    const auto colors = buffer(std::vector{color});
    run(kernel, {.global = {1}}, image, colors);

    std::vector<Channel> expected = pixels;
    std::ranges::copy(stored, expected.begin() + stored.size());
    const size_t origin[3]{};
    const size_t region[3]{3, 1, 1};
    check(clEnqueueReadImage(queue(), image, CL_TRUE, origin, region, 0, 0, pixels.data(), 0, nullptr, nullptr),
          "read");
    EXPECT_EQ(pixels, expected);
    const auto result = read(colors)[0];
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(result[i], readBack[i], std::abs(2e-7 * readBack[i])) << "component " << i;
  }

  /// The red component at the expression `at` for each of `coordinates`, in an image whose pixel number n holds n + 1.
  std::vector<float> sample(const cl_image_desc& shape, const std::string& type, const std::string& sampler,
                            const std::string& at, const std::vector<Color>& coordinates) {
    std::vector<float> pixels(64);
    for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<float>(i + 1);
    const auto out = zeros<float>(coordinates.size());
    run(buildKernel("constant sampler_t sampler = " + sampler + ";\nkernel void test(global float* out, " + type +
                    " image, global float4* coordinates) {\n  float4 at = coordinates[get_global_id(0)];\n"
                    "  out[get_global_id(0)] = read_imagef(image, sampler, " +
                    at + ").x;\n}"),
        {.global = {coordinates.size()}}, out, createImage({CL_R, CL_FLOAT}, shape, pixels.data()),
        buffer(coordinates));
    return read(out);
  }

  /// Samples an image of four pixels at normalized coordinates.
  std::vector<float> sampleRow(const std::string& addressing, const std::string& filter) {
    return sample({.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 4}, "image1d_t",
                  "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_" + addressing + " | CLK_FILTER_" + filter, "at.x",
                  {{-0.375}, {0}, {0.4375}, {1}, {1.375}});
  }

 private:
  std::map<std::string, Kernel> kernels_;
};

using Floats = std::vector<float>;

TEST_F(Images, ChannelOrders) {
  const Color color{1, 2, 3, 4};
  expectPixel<float>({CL_R, CL_FLOAT}, color, {1}, Color{1, 0, 0, 1});
  expectPixel<float>({CL_A, CL_FLOAT}, color, {4}, Color{0, 0, 0, 4});
  expectPixel<float>({CL_RG, CL_FLOAT}, color, {1, 2}, Color{1, 2, 0, 1});
  expectPixel<float>({CL_RA, CL_FLOAT}, color, {1, 4}, Color{1, 0, 0, 4});
  expectPixel<float>({CL_RGBA, CL_FLOAT}, color, {1, 2, 3, 4}, color);
  expectPixel<float>({CL_INTENSITY, CL_FLOAT}, Color{2, 3, 4, 5}, {2}, Color{2, 2, 2, 2});
  expectPixel<float>({CL_LUMINANCE, CL_FLOAT}, Color{2, 3, 4, 5}, {2}, Color{2, 2, 2, 1});
  const std::array<uint32_t, 4> whole{1, 2, 3, 4};
  expectPixel<uint8_t>({CL_BGRA, CL_UNSIGNED_INT8}, whole, {3, 2, 1, 4}, whole);
  expectPixel<uint8_t>({CL_ARGB, CL_UNSIGNED_INT8}, whole, {4, 1, 2, 3}, whole);
}

TEST_F(Images, HalfColorsAreWrittenReadAndFiltered) {
  std::array<uint16_t, 4> pixels{};
  const auto image =
      createImage({CL_RG, CL_HALF_FLOAT}, {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 2}, pixels.data());
  const auto out = zeros<uint16_t>(8);
  const std::string pragma = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  run(buildKernel(pragma + R"(kernel void test(write_only image1d_t image) {
        const int x = get_global_id(0);
        write_imageh(image, x, (half4)(1 + x, 0x1p-24h, 7, 7));
      })"),
      {.global = {2}}, image);
  run(buildKernel(pragma + R"(kernel void test(global half4* out, image1d_t image) {
        const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
        out[0] = read_imageh(image, 1);
        out[1] = read_imageh(image, linear, 1.0f);
      })"),
      {.global = {1}}, out, image);
  EXPECT_EQ(read(out), (std::vector<uint16_t>{0x4000, 1, 0, 0x3c00, 0x3e00, 1, 0, 0x3c00}));
}

TEST_F(Images, ChannelTypesRoundAndSaturate) {
  const Color color{0.5, -3, 70000, NAN};
  expectPixel<uint8_t>({CL_RGBA, CL_UNORM_INT8}, color, {128, 0, 255, 0}, Color{128 / 255.0F, 0, 1, 0});
  expectPixel<uint16_t>({CL_RGBA, CL_UNORM_INT16}, color, {32768, 0, 65535, 0}, Color{32768 / 65535.0F, 0, 1, 0});
  expectPixel<int8_t>({CL_RGBA, CL_SNORM_INT8}, color, {64, -128, 127, 0}, Color{64 / 127.0F, -1, 1, 0});
  expectPixel<int16_t>({CL_RG, CL_SNORM_INT16}, color, {16384, -32768}, Color{16384 / 32767.0F, -1, 0, 1});
  expectPixel<uint16_t>({CL_RG, CL_HALF_FLOAT}, color, {0x3800, 0xc200}, Color{0.5, -3, 0, 1});

  using Ints = std::array<int32_t, 4>;
  const Ints ints{-5, 70000, -70000, 200};
  expectPixel<int8_t>({CL_RGBA, CL_SIGNED_INT8}, ints, {-5, 127, -128, 127}, Ints{-5, 127, -128, 127});
  expectPixel<int16_t>({CL_RGBA, CL_SIGNED_INT16}, ints, {-5, 32767, -32768, 200}, Ints{-5, 32767, -32768, 200});
  expectPixel<int32_t>({CL_RG, CL_SIGNED_INT32}, ints, {-5, 70000}, Ints{-5, 70000, 0, 1});
  using Uints = std::array<uint32_t, 4>;
  expectPixel<uint8_t>({CL_R, CL_UNSIGNED_INT8}, Uints{300}, {255}, Uints{255, 0, 0, 1});
  expectPixel<uint16_t>({CL_R, CL_UNSIGNED_INT16}, Uints{UINT32_MAX}, {65535}, Uints{65535, 0, 0, 1});
}

TEST_F(Images, AddressingModesWithTheNearestPixel) {
  EXPECT_EQ(sampleRow("CLAMP_TO_EDGE", "NEAREST"), (Floats{1, 1, 2, 4, 4}));
  EXPECT_EQ(sampleRow("CLAMP", "NEAREST"), (Floats{0, 1, 2, 0, 0}));
  EXPECT_EQ(sampleRow("REPEAT", "NEAREST"), (Floats{3, 1, 2, 1, 2}));
  EXPECT_EQ(sampleRow("MIRRORED_REPEAT", "NEAREST"), (Floats{2, 1, 2, 4, 3}));
}

TEST_F(Images, AddressingModesWithALinearFilter) {
  EXPECT_EQ(sampleRow("CLAMP_TO_EDGE", "LINEAR"), (Floats{1, 1, 2.25, 4, 4}));
  EXPECT_EQ(sampleRow("CLAMP", "LINEAR"), (Floats{0, 0.5, 2.25, 2, 0}));
  EXPECT_EQ(sampleRow("REPEAT", "LINEAR"), (Floats{3, 2.5, 2.25, 2.5, 2}));
  EXPECT_EQ(sampleRow("MIRRORED_REPEAT", "LINEAR"), (Floats{2, 1, 2.25, 4, 3}));
}

TEST_F(Images, FiltersSpanDimensionsButNotLayers) {
  const std::string linear = "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR";
  const std::vector<Color> at{{1, 1, 1.25}, {0.5, 1.75, 9}};
  cl_image_desc shape{.image_width = 4, .image_height = 3, .image_depth = 2, .image_array_size = 3};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  EXPECT_EQ(sample(shape, "image2d_t", linear, "at.xy", at), (Floats{3.5, 6}));
  shape.image_type = CL_MEM_OBJECT_IMAGE3D;
  EXPECT_EQ(sample(shape, "image3d_t", linear, "at", at), (Floats{12.5, 18}));
  shape.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
  EXPECT_EQ(sample(shape, "image2d_array_t", linear, "at", at), (Floats{15.5, 30}));
  shape.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY;
  EXPECT_EQ(sample(shape, "image1d_array_t", linear, "at.xy", at), (Floats{5.5, 9}));
}

TEST_F(Images, WildCoordinatesStayInsideTheImage) {
  const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 3};
  const std::string none = "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST";
  const std::vector<Color> at{{1e30, INFINITY}, {NAN, -1e30}, {-5, 1e9}};
  EXPECT_EQ(sample(shape, "image2d_t", none, "at.xy", at), (Floats{12, 1, 9}));
  EXPECT_EQ(sample(shape, "image2d_t", none, "convert_int2_sat(at.xy)", at), (Floats{12, 1, 9}));
}

TEST_F(Images, Queries) {
  const std::vector<uint16_t> pixels(5 * 4 * 3 * 2);
  cl_image_desc shape{.image_width = 5, .image_height = 4, .image_depth = 3, .image_array_size = 2};
  shape.image_type = CL_MEM_OBJECT_IMAGE3D;
  const Memory volume = createImage({CL_RG, CL_UNORM_INT16}, shape, pixels.data());
  shape.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const Memory array = createImage({CL_R, CL_SIGNED_INT8}, shape, pixels.data());
  const auto out = zeros<int>(8);
  run(buildKernel(R"(kernel void test(global int8* out, image3d_t volume, write_only image2d_array_t array) {
        *out = (int8)(get_image_dim(volume), get_image_height(array), get_image_array_size(array),
                      get_image_channel_order(volume), get_image_channel_data_type(array));
      })"),
      {.global = {1}}, out, volume, array);
  EXPECT_EQ(read(out), (std::vector{5, 4, 3, 0, 4, 2, CL_RG, CL_SIGNED_INT8}));
}

}  // namespace
}  // namespace lockstep::test
