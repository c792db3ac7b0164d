// The API's calls on programs from SPIR-V.
#include <CL/cl_ext.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "support/cl_test.hpp"
#include "support/spirv.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Spirv : public ClTest {
 protected:
  /// What is printed when the module is refused.
  std::string refusalOf(const std::string& module) const {
    cl_int status = CL_SUCCESS;
    testing::internal::CaptureStderr();
    EXPECT_EQ(clCreateProgramWithIL(context(), module.data(), module.size(), &status), nullptr);
    EXPECT_EQ(status, CL_INVALID_VALUE);
    return testing::internal::GetCapturedStderr();
  }

  double buildAndRun(cl_program program, size_t groupSize = 1) const {
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
    const Buffer<double> out = zeros<double>(1);
    const Kernel kernel = createKernel(program, "main");
    EXPECT_THAT(infoArray<size_t>(clGetKernelWorkGroupInfo, kernel.get(), device(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
                ElementsAre(groupSize, 1, 1));
    run(kernel, {{groupSize}, {groupSize}}, out);
    return read(out)[0];
  }

  std::string specialized_ = spirvTestFile("specialized.spv");
};

template <class T>
cl_int specialize(cl_program program, cl_uint id, T value) {
  return clSetProgramSpecializationConstant(program, id, sizeof value, &value);
}

TEST_F(Spirv, KeepsTheModuleAndHasNoSource) {
  const auto create = reinterpret_cast<clCreateProgramWithILKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(platform(), "clCreateProgramWithILKHR"));
  const Program program(create(context(), specialized_.data(), specialized_.size(), nullptr));
  EXPECT_THAT(infoArray<char>(clGetProgramInfo, program.get(), CL_PROGRAM_IL), testing::ElementsAreArray(specialized_));
  EXPECT_EQ(infoText(clGetProgramInfo, program.get(), CL_PROGRAM_SOURCE), "");
}

TEST_F(Spirv, SaysWhyAModuleIsRefused) {
  EXPECT_THAT(refusalOf("il"), HasSubstr("too short"));
  EXPECT_THAT(refusalOf("kernel void source() {} "), HasSubstr("magic number"));
  EXPECT_THAT(refusalOf(specialized_ + '\0'), HasSubstr("multiple of 4"));
  EXPECT_THAT(refusalOf(specialized_.substr(0, specialized_.size() - 8)), HasSubstr("not valid"));
  EXPECT_THAT(refusalOf(spirvTestFile("shader.spv")), HasSubstr("Vulkan"));
  EXPECT_THAT(refusalOf(spirvTestFile("narrow_addresses.spv")), HasSubstr("64-bit"));
  EXPECT_THAT(refusalOf(std::string(specialized_).replace(5, 1, "\6")), HasSubstr("SPIR-V 1.6"));
  for (auto word = specialized_.begin(); word != specialized_.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_THAT(refusalOf(specialized_), HasSubstr("byte order"));
}

TEST_F(Spirv, RefusesBadArguments) {
  cl_int status = CL_SUCCESS;
  clCreateProgramWithIL(nullptr, specialized_.data(), specialized_.size(), &status);
  EXPECT_EQ(status, CL_INVALID_CONTEXT);
  clCreateProgramWithIL(context(), nullptr, specialized_.size(), &status);
  EXPECT_EQ(status, CL_INVALID_VALUE);
  const Program program = createFromSpirv(*this, specialized_);
  EXPECT_EQ(specialize(program, 9, 1.0), CL_INVALID_SPEC_ID);
  EXPECT_EQ(specialize(program, 2, 1.0F), CL_INVALID_VALUE);
  EXPECT_EQ(clSetProgramSpecializationConstant(program, 2, sizeof(double), nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(specialize(createProgram("kernel void k() {}"), 2, 1.0), CL_INVALID_PROGRAM);
}

TEST_F(Spirv, EachBuildTakesTheLastValuesOfTheConstants) {
  const Program program = createFromSpirv(*this, specialized_);
  EXPECT_EQ(buildAndRun(program), 4);
  specialize(program, 2, 100.0);
  specialize(program, 2, 0.5);
  specialize(program, 3, cl_ulong{1} << 40);
  specialize(program, 4, cl_uchar{200});
  EXPECT_EQ(buildAndRun(program), 0x1p39 + 200);
  specialize(program, 1, cl_uchar{0});
  specialize(program, 5, cl_uint{8});
  EXPECT_EQ(buildAndRun(program, 8), 0);
}

TEST_F(Spirv, GivesABinary) {
  const Program built = buildFromSpirv(*this, specialized_);
  const auto size = info<size_t>(clGetProgramInfo, built.get(), CL_PROGRAM_BINARY_SIZES);
  std::vector<unsigned char> binary(size);
  const unsigned char* bytes = binary.data();
  check(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof bytes, static_cast<void*>(&bytes), nullptr), "a query");
  cl_device_id target = device();
  EXPECT_EQ(buildAndRun(Program(clCreateProgramWithBinary(context(), 1, &target, &size, &bytes, nullptr, nullptr))), 4);
}

TEST_F(Spirv, LinksWithASourceInBothDirections) {
  const Program spirv = createFromSpirv(*this, spirvTestFile("parts.spv"));
  EXPECT_EQ(clBuildProgram(spirv, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(buildLog(spirv), HasSubstr("undefined function 'imported'"));

  const Program source = createProgram("int exported(int); int imported(int v) { return 10 * exported(v); }");
  const std::array<cl_program, 2> parts{spirv, source};
  for (cl_program part : parts) {
    ASSERT_EQ(clCompileProgram(part, 0, nullptr, "-cl-kernel-arg-info", 0, nullptr, nullptr, nullptr, nullptr), 0);
  }
  const Program linked(clLinkProgram(context(), 0, nullptr, "", 2, parts.data(), nullptr, nullptr, nullptr));
  const Kernel kernel = createKernel(linked, "store");
  const Buffer<int> out = zeros<int>(2);
  run(kernel, {{1}}, out, 1);
  EXPECT_THAT(read(out), ElementsAre(0, 20));
  EXPECT_EQ(infoText(clGetKernelArgInfo, kernel.get(), 1, CL_KERNEL_ARG_NAME), "index");
  EXPECT_EQ(infoText(clGetKernelArgInfo, kernel.get(), 0, CL_KERNEL_ARG_TYPE_NAME), "int*");
}

TEST_F(Spirv, HasTheInstructionsWithTwoResults) {
  const Program program = buildFromSpirv(*this, spirvTestFile("wide_arithmetic.spv"));
  const Buffer<int> out = zeros<int>(8);
  run(createKernel(program, "main"), {{1}}, out, std::array{3, -2});
  EXPECT_THAT(read(out), ElementsAre(1, 1, 5, 1, -6, 2, -6, -1));
}

}  // namespace
}  // namespace lockstep::test
