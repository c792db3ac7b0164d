#include <gmock/gmock.h>

#include "install.hpp"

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

/// Uses what the 1.1 bindings and TI's had beyond that, with both namespaces open.
constexpr const char* kBoundKernelProgram = R"(
#define __CL_ENABLE_EXCEPTIONS
#include <CL/cl.hpp>
#include <cstdio>
using namespace cl;
using namespace std;
int main() {
  Context context(CL_DEVICE_TYPE_CPU);
  const vector<Device> devices = context.getInfo<CL_CONTEXT_DEVICES>();
  CommandQueue queue(context);
  vector<Program> parts(1, Program(context, "kernel void add(global int* v, int n) { v[get_global_id(0)] += n; }"));
  parts[0].compile();
  Program linked = linkProgram(parts);
  vector<char*> binaries = linked.getInfo<CL_PROGRAM_BINARIES>();
  const ::size_t length = linked.getInfo<CL_PROGRAM_BINARY_SIZES>()[0];
  memset(binaries[0], 0, 1);
  linked.getInfo(CL_PROGRAM_BINARIES, &binaries);
  Program program(context, devices, Program::Binaries(1, make_pair(binaries[0], length)));
  delete[] binaries[0];
  program.build();
  vector<Kernel> kernels;
  program.createKernels(&kernels);

  int values[] = {0, 0, 0};
  Buffer buffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values);
  KernelFunctor add = kernels[0].bind(queue, NDRange(3), NullRange);
  vector<Event> first(1, add(buffer, 1));
  add = KernelFunctor(Kernel(program, "add"), queue, NDRange(1), NDRange(2), NDRange(1));
  add(buffer, 10, &first);
  function<make_kernel<Buffer&, int>::type_> typed = make_kernel<Buffer&, int>(kernels[0]);
  typed(EnqueueArgs(queue, 2), buffer, 100);
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof values, values);
  printf("%d %d %d", values[0], values[1], values[2]);
})";

TEST_F(Install, BuildsAndRunsAProgramOfTheOldBindings) {
  const std::string source = folder_.write("old.cpp", kOldBindingsProgram);
  const CommandResult build = inPrefix("'" CXX_COMPILER "' -std=c++11 -Wall -Iinclude " + source + " -lOpenCL -o old");
  ASSERT_EQ(build.output, "");
  EXPECT_EQ(inPrefix("env -i bin/lockstep run --device cpu-as-gpu ./old").output, "4 3 2 1, -46");
}

TEST_F(Install, BuildsAndRunsAProgramThatBindsKernels) {
  const std::string source = folder_.write("bound.cpp", kBoundKernelProgram);
  const CommandResult build =
      inPrefix("'" CXX_COMPILER "' -std=c++11 -Wall -Iinclude " + source + " -lOpenCL -o bound");
  ASSERT_EQ(build.output, "");
  EXPECT_EQ(inPrefix("bin/lockstep run --device cpu ./bound").output, "101 111 11");
}

TEST_F(Install, LeavesTheNewClassesToAProgramThatConfiguresThem) {
  const std::string source = folder_.write("new.cpp", R"(
    #define CL_HPP_TARGET_OPENCL_VERSION 300
    #include <CL/cl.hpp>
    cl::KernelFunctor<int> functor(cl::Kernel{});
    std::vector<std::vector<unsigned char>> binaries = cl::Program().getInfo<CL_PROGRAM_BINARIES>();)");
  EXPECT_EQ(inPrefix("'" CXX_COMPILER "' -fsyntax-only -Iinclude " + source).output, "");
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
