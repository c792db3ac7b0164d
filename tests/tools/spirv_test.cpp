// Which SPIR-V translator an install finds, and what it reports with it.
#include <gmock/gmock.h>

#include "install.hpp"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Builds the module in the file that it is given, prints the log, and runs its kernel on one int.
constexpr const char* kClient = R"(
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
int main(int count, char** words) {
  static char module[1 << 16], log[1 << 12];
  size_t size = fread(module, 1, sizeof module, fopen(words[1], "rb")), one = 1;
  cl_int status;
  cl_device_id device;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithIL(context, module, size, &status);
  if (status == CL_SUCCESS) status = clBuildProgram(program, 0, NULL, "", NULL, NULL);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
  printf("status %d %s", status, log);
  if (status != CL_SUCCESS) return 0;
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_mem out = clCreateBuffer(context, 0, sizeof(int), NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof out, &out);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
  return clFinish(queue);
})";

class Translator : public Install {
 protected:
  std::string script(const std::string& name, const std::string& text = "") const {
    std::string path = folder_.write(name, "#!/bin/sh\n" + text);
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
  }

  std::string info(const std::string& variables) const {
    return inPrefix("env -i " + variables + " bin/lockstep info --device cpu").output;
  }

  void buildClient() const {
    folder_.write("client.c", kClient);
    folder_.write("fault.cl", "kernel void k(global int* out) {\n  out[1] = 7;\n}\n");
    const CommandResult result = inPrefix("'" C_COMPILER
                                          "' ../client.c -lOpenCL -o client && "
                                          "clang-15 --target=spir64 -gline-tables-only -emit-llvm -c ../fault.cl && "
                                          "llvm-spirv-15 fault.bc -o fault.spv");
    ASSERT_EQ(result.status, 0) << result.output;
  }
};

TEST_F(Translator, IsTheNamedOneOrTheLinkedOneOrTheNewestOnThePath) {
  const std::string link = prefix_ + "/libexec/lockstep/llvm-spirv";
  const std::string path = "PATH=" + folder_.path() + "/a:" + folder_.path() + "/b";
  std::filesystem::remove(link);
  EXPECT_THAT(info(path), AllOf(HasSubstr("OpenCL 3.0"), HasSubstr("there is no SPIR-V, which needs llvm-spirv-19"),
                                Not(HasSubstr("1.0 to"))));
  const std::string old = script("a/llvm-spirv-15");
  EXPECT_THAT(info(path), AllOf(HasSubstr("OpenCL 3.0"), HasSubstr("1.0 to 1.3"), HasSubstr("no SPIR-V 1.4")));
  const std::string complete = script("b/llvm-spirv-19");
  EXPECT_THAT(info(path), AllOf(HasSubstr("1.0 to 1.4"), HasSubstr("translator: " + complete)));
  std::filesystem::create_symlink(script("c/llvm-spirv-20"), link);
  EXPECT_THAT(info(path), HasSubstr("translator: " + link));
  EXPECT_THAT(info(path + " LOCKSTEP_SPIRV_TRANSLATOR=" + old), HasSubstr("found " + old));
  EXPECT_THAT(info(path + " LOCKSTEP_SPIRV_TRANSLATOR=none"), HasSubstr("'none', which is no program"));
  std::filesystem::remove_all(folder_.path() + "/c");
  EXPECT_THAT(info(path), HasSubstr("translator: " + complete));
}

TEST_F(Translator, ThatIsMissingOrCrashesGivesAnError) {
  buildClient();
  const auto outputWith = [&](const std::string& translator) {
    return inPrefix("LOCKSTEP_SPIRV_TRANSLATOR=" + translator + " bin/lockstep run ./client fault.spv").output;
  };
  EXPECT_THAT(outputWith("none"), HasSubstr("status -59"));
  EXPECT_THAT(outputWith(script("crashes", "echo last words >&2; kill -SEGV $$")),
              AllOf(HasSubstr("status -11"), HasSubstr("Segmentation fault"), HasSubstr("last words")));
  EXPECT_THAT(outputWith(script("babbles", "echo no bitcode")), HasSubstr("cannot be read"));
}

TEST_F(Translator, KeepsLinesForTheChecker) {
  buildClient();
  EXPECT_THAT(inPrefix("bin/lockstep check ./client fault.spv").output, HasSubstr("fault.cl:2"));
}

}  // namespace
}  // namespace lockstep::test
