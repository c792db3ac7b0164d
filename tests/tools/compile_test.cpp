#include <gmock/gmock.h>

#include <filesystem>

#include "support/cl_test.hpp"
#include "support/environment.hpp"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Compile : public ClTest {
 protected:
  CommandResult compile(const std::string& arguments) {
    return runShell("'" + buildFolder() + "/bin/lockstep' compile " + arguments + " '" + source_ + "'");
  }

  TemporaryFolder folder_;
  std::string header_ = folder_.write("my kernels/value.h", "#ifndef VALUE\n#define VALUE 41\n#endif\n");
  std::string source_ = folder_.write("my kernels/two.cl", R"(
    #include "value.h"
    kernel void first(global int* out) { *out = VALUE; }
    kernel void second(global int* out) { *out = 2; })");
  std::string output_ = folder_.path() + "/output";
};

TEST_F(Compile, WritesABinaryThatTheRuntimeTakes) {
  ASSERT_EQ(compile("-o " + output_).status, 0);
  const std::string binary = runShell("cat " + output_).output;
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  cl_device_id target = device();
  cl_program program = clCreateProgramWithBinary(context(), 1, &target, &size, &bytes, nullptr, nullptr);
  ASSERT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  cl_uint count = 0;
  EXPECT_EQ(clCreateKernelsInProgram(program, 0, nullptr, &count), CL_SUCCESS);
  EXPECT_EQ(count, 2);
  clReleaseProgram(program);
}

TEST_F(Compile, ListsAllKernels) {
  EXPECT_THAT(compile("--emit asm -o -").output, AllOf(HasSubstr("kernel.first:"), HasSubstr("kernel.second:")));
  EXPECT_THAT(compile("--target sm_80 --emit asm -o -").output,
              AllOf(HasSubstr(".target sm_80"), HasSubstr(".entry kernel_first"), HasSubstr(".entry kernel_second")));
  EXPECT_THAT(compile("--target sm_90 --emit llvm --options=-DVALUE=1234 -o -").output,
              AllOf(HasSubstr("nvptx64"), HasSubstr("i32 1234")));
}

TEST_F(Compile, NamesTheCauseOfAFailureAndWritesNothing) {
  for (const auto& [arguments, complaint] : {std::pair{"--target abacus", "abacus"},
                                             {"--target sm_20", "sm_20"},
                                             {"--target sm_90x --emit asm", "sm_90x"},
                                             {"--emit poetry", "poetry"},
                                             {"--options=-DVALUE=nothing", "undeclared identifier 'nothing'"}}) {
    const CommandResult result = compile(std::string(arguments) + " -o " + output_);
    EXPECT_NE(result.status, 0) << arguments;
    EXPECT_THAT(result.output, HasSubstr(complaint));
    EXPECT_FALSE(std::filesystem::exists(output_));
  }
  EXPECT_THAT(compile("-o " + output_ + "/below").output, HasSubstr("cannot write"));
}

}  // namespace
}  // namespace lockstep::test
