// The same kernels, from each producer of SPIR-V.
#include <gmock/gmock.h>

#include <array>

#include "support/cl_test.hpp"
#include "support/spirv.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;

class Producer : public ClTest, public testing::WithParamInterface<std::string> {
 protected:
  /// What two launches leave.
  std::vector<cl_uint> outputOf(cl_program program, const char* name) const {
    constexpr size_t kItems = 64;
    std::vector<float> inputs(kItems);
    for (size_t i = 0; i < kItems; ++i) inputs[i] = static_cast<float>(i * 37 % 23) / 3 - 3;
    const Buffer<cl_uint> out = zeros<cl_uint>(kItems);
    const Kernel kernel = createKernel(program, name);
    for (int launch = 0; launch < 2; ++launch) run(kernel, {{kItems}, {kItems / 2}}, out, buffer(inputs));
    return read(out);
  }

  Program program_ = buildFromSpirv(*this, spirvTestFile(GetParam() + ".spv"));
};

TEST_P(Producer, GivesTheBitsOfTheSource) {
  const Program source = buildProgram(spirvTestFile("kernels.cl"), "-cl-std=CL2.0");
  for (const char* name : {"arithmetic", "groups", "variables"}) {
    EXPECT_EQ(outputOf(program_, name), outputOf(source, name)) << name;
  }
}

TEST_P(Producer, PassesAStructureAndKeepsTheGroupSize) {
  struct Settings {
    cl_char tag;
    cl_float4 scale;
    cl_long offset;
  };
  const Kernel kernel = createKernel(program_, "by_value");
  const Buffer<float> out = zeros<float>(4);
  run(kernel, {{4}, {4}}, out, Settings{1, {{0, 0, 10, 0}}, 200});
  EXPECT_THAT(read(out), ElementsAre(201, 211, 221, 231));
  EXPECT_EQ(enqueue(kernel, {{4}, {2}}), CL_INVALID_WORK_GROUP_SIZE);
}

TEST_P(Producer, ReadsImages) {
  std::array<float, 2> pixels{1, 2};
  const cl_image_format format{CL_R, CL_FLOAT};
  const Memory image(clCreateImage2D(context(), CL_MEM_COPY_HOST_PTR, &format, 2, 1, 0, pixels.data(), nullptr));
  const Sampler sampler(clCreateSampler(context(), CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr));
  const Buffer<float> out = zeros<float>(3);
  run(createKernel(program_, "images"), {{3}}, out, image, sampler);
  EXPECT_THAT(read(out), ElementsAre(211, 222, 202));
}

TEST_P(Producer, Prints) {
  testing::internal::CaptureStdout();
  run(createKernel(program_, "prints"), {{1}}, 7);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "7 and 3.5\n");
}

INSTANTIATE_TEST_SUITE_P(Spirv, Producer,
                         testing::Values("translator_O0", "translator_O2", "back_end_O0", "back_end_O2"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace lockstep::test
