#include <gmock/gmock.h>

#include <filesystem>

#include "support/environment.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

/// Uses each part of the 1.x interface that opencl.hpp changed.
constexpr const char* kOldBindingsProgram = R"(
#define __CL_ENABLE_EXCEPTIONS
#include <CL/cl.hpp>
#include <cstdio>
int main() {
  const char* text = "kernel void reverse(global int* v, local int* copy) {"
                     "  copy[get_local_id(0)] = v[get_local_id(0)];"
                     "  barrier(CLK_LOCAL_MEM_FENCE);"
                     "  v[get_local_id(0)] = copy[3 - get_local_id(0)];"
                     "}";
  cl::Context context(CL_DEVICE_TYPE_GPU);
  cl::CommandQueue queue(context);
  cl::Program program(context, cl::Program::Sources(1, std::make_pair(text, std::strlen(text))));
  program.build();
  int values[] = {1, 2, 3, 4};
  cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values);
  cl::make_kernel<cl::Buffer, cl::LocalSpaceArg> reverse(program, "reverse");
  reverse(cl::EnqueueArgs(queue, 4, 4), buffer, cl::__local(sizeof values));
  cl::size_t<3> origin, region;
  region[0] = sizeof values;
  region[1] = region[2] = 1;
  queue.enqueueReadBufferRect(buffer, CL_TRUE, origin, origin, region, 0, 0, 0, 0, values);
  try {
    cl::Kernel(program, "absent");
  } catch (const cl::Error& error) {
    std::printf("%d %d %d %d, %d", values[0], values[1], values[2], values[3], error.err());
  }
})";

/// An install that has been moved to a path with spaces.
class Install : public testing::Test {
 protected:
  void SetUp() override {
    const std::string first = folder_.path() + "/first";
    const CommandResult result = runShell("'" CMAKE_PROGRAM "' --install '" + buildFolder() + "' --prefix " + first);
    ASSERT_EQ(result.status, 0) << result.output;
    std::filesystem::rename(first, prefix_);
  }

  CommandResult inPrefix(const std::string& command) const { return runShell("cd '" + prefix_ + "' && " + command); }

  TemporaryFolder folder_;
  std::string prefix_ = folder_.path() + "/moved to a new place";
};

TEST_F(Install, BuildsAndRunsAProgramOfTheOldBindings) {
  const std::string source = folder_.write("old.cpp", kOldBindingsProgram);
  const CommandResult build = inPrefix("'" CXX_COMPILER "' -std=c++11 -Wall -Iinclude " + source + " -lOpenCL -o old");
  ASSERT_EQ(build.output, "");
  EXPECT_EQ(inPrefix("env -i bin/lockstep run --device cpu-as-gpu ./old").output, "4 3 2 1, -46");
}

TEST_F(Install, FindsItsLibraryThroughALinkToTheCommand) {
  EXPECT_THAT(inPrefix("ln -s \"$PWD/bin/lockstep\" ../link && ../link run printenv OCL_ICD_VENDORS").output,
              HasSubstr("/moved to a new place/lib/liblockstep.so"));
}

TEST_F(Install, NamesAMissingLibrary) {
  const CommandResult result = inPrefix("rm lib/liblockstep.so && bin/lockstep run true");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, HasSubstr("liblockstep.so is missing"));
}

}  // namespace
}  // namespace lockstep::test
