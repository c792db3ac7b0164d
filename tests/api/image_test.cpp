#include <cmath>

#include "api/api_test.hpp"

namespace lockstep::test {
namespace {

constexpr Triple kZero = {0, 0, 0};

cl_image_desc shape(cl_mem_object_type type, size_t width, size_t height = 0, size_t layers = 0) {
  return {.image_type = type,
          .image_width = width,
          .image_height = height,
          .image_depth = layers,
          .image_array_size = layers};
}

cl_image_desc plane(size_t width, size_t height, size_t rowPitch = 0, cl_mem parent = nullptr) {
  cl_image_desc description = shape(CL_MEM_OBJECT_IMAGE2D, width, height);
  description.image_row_pitch = rowPitch;
  description.mem_object = parent;
  return description;
}

class ImageTest : public ApiTest {
 protected:
  cl_int status(const cl_image_desc& description, cl_mem_flags flags = 0, void* pointer = nullptr,
                cl_image_format format = kRgba8) const {
    const cl_int code = creationStatus<Memory>(clCreateImage, context(), flags, &format, &description, pointer);
    EXPECT_EQ(
        creationStatus<Memory>(clCreateImageWithProperties, context(), nullptr, flags, &format, &description, pointer),
        code);
    return code;
  }

  Bytes readImage(cl_mem image, Triple origin, Triple region) const {
    Bytes bytes(region.x * region.y * region.z * info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE));
    check(clEnqueueReadImage(queue(), image, CL_TRUE, origin, region, 0, 0, bytes.data(), 0, nullptr, nullptr),
          "clEnqueueReadImage");
    return bytes;
  }

  Bytes host_ = patternedBytes(4096);
};

TEST_F(ImageTest, RefusesWhatEveryWayOfCreatingRefuses) {
  const auto expectOfAll = [](cl_int code, cl_context context, cl_mem_flags flags, const cl_image_format* format,
                              size_t width) {
    const cl_image_desc description = plane(width, 2);
    EXPECT_EQ(creationStatus<Memory>(clCreateImage, context, flags, format, &description, nullptr), code);
    EXPECT_EQ(
        creationStatus<Memory>(clCreateImageWithProperties, context, nullptr, flags, format, &description, nullptr),
        code);
    EXPECT_EQ(creationStatus<Memory>(clCreateImage2D, context, flags, format, width, 2, 0, nullptr), code);
    EXPECT_EQ(creationStatus<Memory>(clCreateImage3D, context, flags, format, width, 2, 2, 0, 0, nullptr), code);
  };
  const cl_image_format illegal = {CL_BGRA, CL_FLOAT};
  const cl_image_format unsupported = {CL_RGB, CL_UNORM_SHORT_565};
  expectOfAll(CL_SUCCESS, context(), 0, &kRgba8, 2);
  expectOfAll(CL_INVALID_CONTEXT, wrong<cl_context>(), 0, &kRgba8, 2);
  expectOfAll(CL_INVALID_VALUE, context(), 1 << 20, &kRgba8, 2);
  expectOfAll(CL_INVALID_HOST_PTR, context(), CL_MEM_COPY_HOST_PTR, &kRgba8, 2);
  expectOfAll(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, context(), 0, nullptr, 2);
  expectOfAll(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, context(), 0, &illegal, 2);
  expectOfAll(CL_IMAGE_FORMAT_NOT_SUPPORTED, context(), 0, &unsupported, 2);
  expectOfAll(CL_INVALID_IMAGE_SIZE, context(), 0, &kRgba8, deviceInfo<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH) + 1);
}

TEST_F(ImageTest, RefusesBadDescriptors) {
  cl_image_desc mipmapped = plane(2, 2);
  mipmapped.num_mip_levels = 1;
  cl_image_desc thinSlices = shape(CL_MEM_OBJECT_IMAGE3D, 2, 2, 2);
  thinSlices.image_slice_pitch = 8;
  const std::vector<cl_int> codes = {creationStatus<Memory>(clCreateImage, context(), 0, &kRgba8, nullptr, nullptr),
                                     status(shape(CL_MEM_OBJECT_BUFFER, 2)),
                                     status(plane(2, 0)),
                                     status(mipmapped),
                                     status(plane(2, 2, 8)),
                                     status(plane(2, 2, 4), CL_MEM_USE_HOST_PTR, host_.data()),
                                     status(plane(2, 2, 9), CL_MEM_USE_HOST_PTR, host_.data()),
                                     status(thinSlices, CL_MEM_USE_HOST_PTR, host_.data()),
                                     status(shape(CL_MEM_OBJECT_IMAGE1D_BUFFER, 2)),
                                     status(plane(2, 2, 0, makeBuffer(15))),
                                     status(plane(2, 2, 0, makeImage(plane(2, 3))))};
  EXPECT_THAT(codes, testing::Each(CL_INVALID_IMAGE_DESCRIPTOR));
  EXPECT_EQ(status(plane(2, 2, 9, makeBuffer(64))), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(status(plane(2, 2, 0, makeImage(plane(2, 2))), 0, nullptr, {CL_R, CL_FLOAT}),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(status(plane(2, 2, 0, makeBuffer(64, CL_MEM_READ_ONLY)), CL_MEM_WRITE_ONLY), CL_INVALID_VALUE);
  EXPECT_EQ(creationStatus<Memory>(clCreateImage2D, context(), 0, &kRgba8, 0, 2, 0, nullptr), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(creationStatus<Memory>(clCreateImage3D, context(), 0, &kRgba8, 2, 2, 1, 0, 0, nullptr),
            CL_INVALID_IMAGE_SIZE);
  const std::array<cl_mem_properties, 3> unknown = {0x7FFF, 0, 0};
  EXPECT_EQ(
      creationStatus<Memory>(clCreateImageWithProperties, context(), unknown.data(), 0, &kRgba8, &mipmapped, nullptr),
      CL_INVALID_PROPERTY);
  if (testsGpu()) return;  // How much memory its driver has left is not known to the page.
  const auto half = deviceInfo<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 2;
  const std::array allButAPage{makeBuffer(half), makeBuffer(half - 4096)};
  EXPECT_EQ(status(plane(64, 64)), CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

TEST_F(ImageTest, RefusesBadRegions) {
  const Memory image = makeImage(plane(4, 4));
  const Memory roomy = makeImage(shape(CL_MEM_OBJECT_IMAGE3D, 8, 8, 8));
  const Memory bytes = makeBuffer(4096);
  const auto mapStatus = [&](const size_t* origin, const size_t* region, size_t* rowPitch) {
    cl_int code = 1;
    clEnqueueMapImage(queue(), image, CL_TRUE, CL_MAP_READ, origin, region, rowPitch, nullptr, 0, nullptr, nullptr,
                      &code);
    return code;
  };
  size_t pitch = 0;
  const auto expectOfAll = [&](cl_int code, const size_t* origin, const size_t* region) {
    const std::vector<cl_int> codes = {
        clEnqueueReadImage(queue(), image, CL_TRUE, origin, region, 0, 0, host_.data(), 0, nullptr, nullptr),
        clEnqueueWriteImage(queue(), image, CL_TRUE, origin, region, 0, 0, host_.data(), 0, nullptr, nullptr),
        clEnqueueFillImage(queue(), image, host_.data(), origin, region, 0, nullptr, nullptr),
        clEnqueueCopyImage(queue(), image, roomy, origin, kZero, region, 0, nullptr, nullptr),
        clEnqueueCopyImage(queue(), roomy, image, kZero, origin, region, 0, nullptr, nullptr),
        clEnqueueCopyImageToBuffer(queue(), image, bytes, origin, region, 0, 0, nullptr, nullptr),
        clEnqueueCopyBufferToImage(queue(), bytes, image, 0, origin, region, 0, nullptr, nullptr),
        mapStatus(origin, region, &pitch)};
    EXPECT_THAT(codes, testing::Each(code));
  };
  const Triple square = {2, 2, 1};
  expectOfAll(CL_SUCCESS, Triple{2, 2, 0}, square);
  expectOfAll(CL_INVALID_VALUE, Triple{3, 2, 0}, square);
  expectOfAll(CL_INVALID_VALUE, Triple{0, 0, 1}, square);
  expectOfAll(CL_INVALID_VALUE, kZero, Triple{2, 2, 0});
  expectOfAll(CL_INVALID_VALUE, nullptr, square);
  expectOfAll(CL_INVALID_VALUE, kZero, nullptr);

  EXPECT_EQ(mapStatus(kZero, square, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueReadImage(queue(), image, CL_TRUE, kZero, square, 7, 0, host_.data(), 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueWriteImage(queue(), roomy, CL_TRUE, kZero, square, 8, 15, host_.data(), 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueFillImage(queue(), image, nullptr, kZero, square, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueCopyImageToBuffer(queue(), image, bytes, kZero, square, 4081, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueCopyImage(queue(), image, image, kZero, Triple{1, 1, 0}, square, 0, nullptr, nullptr),
            CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueCopyImage(queue(), image, makeImage(plane(4, 4), 0, nullptr, {CL_R, CL_FLOAT}), kZero, kZero,
                               square, 0, nullptr, nullptr),
            CL_IMAGE_FORMAT_MISMATCH);
}

TEST_F(ImageTest, ListsFormatsThatCanAllBeCreated) {
  std::vector<cl_image_format> formats(200);
  cl_uint count = 0;
  const auto list = [&](cl_context from, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity) {
    return clGetSupportedImageFormats(from, flags, type, capacity, formats.data(), &count);
  };
  EXPECT_EQ(list(wrong<cl_context>(), 0, CL_MEM_OBJECT_IMAGE2D, 200), CL_INVALID_CONTEXT);
  EXPECT_EQ(list(context(), 1 << 20, CL_MEM_OBJECT_IMAGE2D, 200), CL_INVALID_VALUE);
  EXPECT_EQ(list(context(), 0, CL_MEM_OBJECT_BUFFER, 200), CL_INVALID_VALUE);
  EXPECT_EQ(list(context(), 0, CL_MEM_OBJECT_IMAGE2D, 0), CL_INVALID_VALUE);
  ASSERT_EQ(list(context(), CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, 200), CL_SUCCESS);
  EXPECT_EQ(count, 5 * 12 + 2 * 4 + 2 * 6);
  for (cl_uint i = 0; i < count; ++i) EXPECT_EQ(status(plane(2, 2), 0, nullptr, formats[i]), CL_SUCCESS);
}

TEST_F(ImageTest, DescribesEachType) {
  const auto sizes = [&](const cl_image_desc& description) {
    const Memory image = makeImage(description);
    std::vector<size_t> answers;
    for (const cl_image_info name : {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE,
                                     CL_IMAGE_ROW_PITCH, CL_IMAGE_SLICE_PITCH}) {
      answers.push_back(info<size_t>(clGetImageInfo, image, name));
    }
    return answers;
  };
  using testing::ElementsAre;
  EXPECT_THAT(sizes(shape(CL_MEM_OBJECT_IMAGE1D, 5, 3, 2)), ElementsAre(5, 0, 0, 0, 20, 0));
  EXPECT_THAT(sizes(shape(CL_MEM_OBJECT_IMAGE1D_ARRAY, 5, 3, 2)), ElementsAre(5, 0, 0, 2, 20, 20));
  EXPECT_THAT(sizes(shape(CL_MEM_OBJECT_IMAGE2D, 5, 3, 2)), ElementsAre(5, 3, 0, 0, 20, 0));
  EXPECT_THAT(sizes(shape(CL_MEM_OBJECT_IMAGE2D_ARRAY, 5, 3, 2)), ElementsAre(5, 3, 0, 2, 20, 60));
  EXPECT_THAT(sizes(shape(CL_MEM_OBJECT_IMAGE3D, 5, 3, 2)), ElementsAre(5, 3, 2, 0, 20, 60));
  expectQueryRules(clGetImageInfo, makeImage(plane(2, 2)).get(), CL_IMAGE_FORMAT, makeBuffer(4).get(),
                   CL_INVALID_MEM_OBJECT);
}

TEST_F(ImageTest, HonorsTheHostsPitch) {
  const Buffer<uint8_t> bytes = buffer(host_);
  const Bytes expected = {37, 38, 39, 40, 69, 70, 71, 72};
  const Memory used = makeImage(plane(4, 4, 32), CL_MEM_USE_HOST_PTR, host_.data());
  EXPECT_EQ(readImage(used, {1, 1, 0}, {1, 2, 1}), expected);
  EXPECT_EQ(readImage(makeImage(plane(4, 4, 32), CL_MEM_COPY_HOST_PTR, host_.data()), {1, 1, 0}, {1, 2, 1}), expected);
  EXPECT_EQ(readImage(makeImage(plane(4, 4, 32, bytes)), {1, 1, 0}, {1, 2, 1}), expected);
  EXPECT_EQ(readImage(makeImage(plane(4, 4, 0, used)), {1, 1, 0}, {1, 2, 1}), expected);
  size_t pitch = 0;
  EXPECT_EQ(clEnqueueMapImage(queue(), used, CL_TRUE, CL_MAP_READ, Triple{1, 1, 0}, Triple{1, 2, 1}, &pitch, nullptr, 0,
                              nullptr, nullptr, nullptr),
            &host_[36]);
  EXPECT_EQ(pitch, 32);
}

TEST_F(ImageTest, CopiesBetweenTypesAndThroughBuffers) {
  const Memory lines = makeImage(shape(CL_MEM_OBJECT_IMAGE1D_ARRAY, 4, 0, 3), CL_MEM_COPY_HOST_PTR, host_.data());
  const Memory volume = makeImage(shape(CL_MEM_OBJECT_IMAGE3D, 3, 3, 3));
  const Buffer<uint8_t> bytes = zeros<uint8_t>(8);
  const Triple column = {1, 2, 1};
  ASSERT_EQ(clEnqueueCopyImage(queue(), lines, volume, Triple{2, 1, 0}, Triple{1, 0, 2}, column, 0, nullptr, nullptr),
            CL_SUCCESS);
  ASSERT_EQ(clEnqueueCopyImageToBuffer(queue(), volume, bytes, Triple{1, 0, 2}, column, 0, 0, nullptr, nullptr),
            CL_SUCCESS);
  ASSERT_EQ(clEnqueueCopyBufferToImage(queue(), bytes, lines, 0, kZero, column, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(readImage(lines, kZero, column), (Bytes{25, 26, 27, 28, 41, 42, 43, 44}));
}

TEST_F(ImageTest, FillsConvertTheColor) {
  const auto filled = [&](cl_image_format format, const auto& color) {
    const Memory image = makeImage(plane(3, 2), 0, nullptr, format);
    check(clEnqueueFillImage(queue(), image, &color, Triple{1, 0, 0}, Triple{2, 2, 1}, 0, nullptr, nullptr),
          "clEnqueueFillImage");
    return readImage(image, {2, 1, 0}, {1, 1, 1});
  };
  const std::array reals = {0.5F, 2.0F, -1.0F, NAN};
  EXPECT_EQ(filled({CL_BGRA, CL_UNORM_INT8}, reals), (Bytes{0, 255, 128, 0}));
  EXPECT_EQ(filled({CL_ARGB, CL_SNORM_INT8}, reals), (Bytes{0, 64, 127, 0x81}));
  EXPECT_EQ(filled({CL_RG, CL_HALF_FLOAT}, reals), (Bytes{0, 0x38, 0, 0x40}));
  EXPECT_EQ(filled({CL_LUMINANCE, CL_FLOAT}, reals), (Bytes{0, 0, 0, 0x3F}));
  const std::array integers = {-200, 300, 5, 70000};
  EXPECT_EQ(filled({CL_RGBA, CL_SIGNED_INT8}, integers), (Bytes{0x80, 127, 5, 127}));
  EXPECT_EQ(filled({CL_A, CL_UNSIGNED_INT16}, integers), (Bytes{255, 255}));
  EXPECT_EQ(filled({CL_RA, CL_SIGNED_INT32}, integers), (Bytes{0x38, 255, 255, 255, 0x70, 0x11, 1, 0}));
}

using SamplerTest = ApiTest;

TEST_F(SamplerTest, RefusesBadArguments) {
  const auto status = [&](const std::vector<cl_sampler_properties>& list) {
    return creationStatus<Sampler>(clCreateSamplerWithProperties, context(), list.data());
  };
  const std::vector<cl_int> codes = {status({0x7FFF, 0, 0}), status({CL_SAMPLER_NORMALIZED_COORDS, 2, 0}),
                                     status({CL_SAMPLER_FILTER_MODE, 0, 0}),
                                     status({CL_SAMPLER_NORMALIZED_COORDS, 0, CL_SAMPLER_NORMALIZED_COORDS, 0, 0}),
                                     creationStatus<Sampler>(clCreateSampler, context(), CL_TRUE, 0, CL_FILTER_LINEAR)};
  EXPECT_THAT(codes, testing::Each(CL_INVALID_VALUE));
  EXPECT_EQ(creationStatus<Sampler>(clCreateSamplerWithProperties, wrong<cl_context>(), nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(creationStatus<Sampler>(clCreateSampler, wrong<cl_context>(), CL_TRUE, CL_ADDRESS_NONE, CL_FILTER_LINEAR),
            CL_INVALID_CONTEXT);
  EXPECT_EQ(clRetainSampler(wrong<cl_sampler>()), CL_INVALID_SAMPLER);
  EXPECT_EQ(clReleaseSampler(wrong<cl_sampler>()), CL_INVALID_SAMPLER);
}

TEST_F(SamplerTest, HasDefaultsForWhatIsNotGiven) {
  const std::vector<cl_sampler_properties> list = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
  const auto sampler = created<Sampler>(clCreateSamplerWithProperties, context(), list.data());
  EXPECT_EQ(info<cl_filter_mode>(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
  EXPECT_EQ(info<cl_addressing_mode>(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE), CL_ADDRESS_CLAMP);
  EXPECT_EQ(info<cl_bool>(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
  EXPECT_EQ(infoArray<cl_sampler_properties>(clGetSamplerInfo, sampler, CL_SAMPLER_PROPERTIES), list);
  expectQueryRules(clGetSamplerInfo, sampler.get(), CL_SAMPLER_CONTEXT, wrong<cl_sampler>(), CL_INVALID_SAMPLER);
}

}  // namespace
}  // namespace lockstep::test
