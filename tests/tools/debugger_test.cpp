// Real gdb sessions on a small application.
#include <gmock/gmock.h>

#include <filesystem>

#include "support/environment.hpp"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

/// Takes a file and build options, or a binary alone. Runs `mirror` on 16 items, in groups of 8.
constexpr const char* kHost = R"(
  #define CL_TARGET_OPENCL_VERSION 300
  #include <CL/cl.h>
  #include <stdio.h>
  int main(int count, char** words) {
    static char bytes[1 << 20];
    const char* text = bytes;
    size_t size = fread(bytes, 1, sizeof bytes, fopen(words[1], "rb")), items = 16, group = 8;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, 0);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, 0);
    cl_context context = clCreateContext(0, 1, &device, 0, 0, 0);
    cl_program program = count > 2 ? clCreateProgramWithSource(context, 1, &text, &size, 0)
        : clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char**)&text, 0, 0);
    clBuildProgram(program, 0, 0, words[2], 0, 0);
    cl_kernel kernel = clCreateKernel(program, "mirror", 0);
    cl_mem out = clCreateBuffer(context, 0, 64, 0, 0);
    int factor = 3;
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clSetKernelArg(kernel, 1, sizeof factor, &factor);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, 0, 0);
    return clEnqueueNDRangeKernel(queue, kernel, 1, 0, &items, &group, 0, 0, 0) || clFinish(queue);
  })";

constexpr const char* kKernel = R"(typedef struct { int count; float weight; } Pair;
int scale(int x, int by) {
  int result = x * by;
  return result;
}
kernel void mirror(global int* out, int factor) {
  local int tile[8];
  int i = get_global_id(0), l = get_local_id(0);
  float4 v = (float4)(i, 1, 2, 3);
  int history[3] = {i, i + 1, i + 2};
  Pair pair = {i, 0.5f};
  for (int round = 0; round < 2; ++round) {
    tile[l] = scale(i, factor) + round;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[7 - l] + v.y + history[l % 3] + pair.count;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
)";

class Debugger : public testing::Test {
 protected:
  void SetUp() override {
    folder_.write("host.c", kHost);
    folder_.write("mirror.cl", kKernel);
    const CommandResult built = run("'" C_COMPILER "' host.c -o host -lOpenCL");
    ASSERT_EQ(built.status, 0) << built.output;
  }

  CommandResult run(const std::string& command) const {
    return runShell("cd '" + folder_.path() + "' && export PATH='" + buildFolder() + "/bin':$PATH XDG_CACHE_HOME='" +
                    cache() + "' && " + command);
  }

  std::string cache() const { return folder_.path() + "/my cache"; }

  std::string gdb(const std::string& script, const std::string& arguments = "mirror.cl '-g -cl-opt-disable'",
                  const std::string& device = "cpu") const {
    folder_.write("script", "set breakpoint pending on\n" + script);
    return run("timeout 60 lockstep run --device " + device + " gdb -nx -batch -x script --args ./host " + arguments)
        .output;
  }

  TemporaryFolder folder_;
};

TEST_F(Debugger, PrintsAnItemsVariablesAfterABarrier) {
  const std::string session =
      gdb("break source.cl:15 if __global_id[0] == 10\nrun\n"
          "p factor\np i\np v\np history\np pair\np tile\np __local_id\np __group_id\nnext\np out[i]\n");
  for (const char* expected :
       {"15\t    out[i] = tile[7 - l]", "$1 = 3\n", "$2 = 10\n", "$3 = {10, 1, 2, 3}", "$4 = {10, 11, 12}",
        "$5 = {count = 10, weight = 0.5}", "$6 = {24, 27, 30, 33, 36, 39, 42, 45}", "$7 = {2, 0, 0}", "$8 = {1, 0, 0}",
        "$9 = 62\n"}) {
    EXPECT_THAT(session, HasSubstr(expected));
  }
}

TEST_F(Debugger, StopsInEveryCopyOfALineAndShowsTheCallers) {
  EXPECT_THAT(gdb("break source.cl:13 if i == 5 && round == 1\nrun\nstep\nnext\nbt 2\np result\nup\np l\n"),
              AllOf(ContainsRegex("#0  scale \\(x=5, by=3\\) at [^\n]*source.cl:4"),
                    ContainsRegex("#1 [^\n]* mirror \\(out=0x[0-9a-f]+, factor=3\\) at [^\n]*source.cl:13"),
                    HasSubstr("$1 = 15\n"), HasSubstr("$2 = 5\n")));
}

TEST_F(Debugger, StopsAtAKernelsNameAndKeepsItsSourcePrivate) {
  EXPECT_THAT(gdb("break mirror\nrun\nlist 2,2\n"),
              AllOf(HasSubstr("factor=3)"), HasSubstr("8\t  int i = get_global_id(0)"), HasSubstr("2\tint scale(")));
  EXPECT_EQ(std::filesystem::status(cache() + "/lockstep/sources").permissions(), std::filesystem::perms::owner_all);
}

TEST_F(Debugger, KnowsTheLinesOfOptimizedCode) {
  EXPECT_THAT(gdb("break source.cl:15\nrun\n", "mirror.cl -g"), HasSubstr("15\t    out[i] = tile[7 - l]"));
}

TEST_F(Debugger, FollowsADspKernelIntoLinkedCWhoseFilesAreGone) {
  folder_.write("sum.c",
                "int sum(int last) {\n  int total = 0;\n  while (last) total += last--;\n  return total;\n}\n");
  folder_.write("dsp.cl",
                "int sum(int);\nkernel void mirror(global int* out, int factor) {\n"
                "  out[get_global_id(0)] = sum(factor);\n}\n");
  ASSERT_EQ(run("cl6x -g -c sum.c && clocl -g dsp.cl sum.obj && rm sum.c dsp.cl").output, "");
  EXPECT_THAT(gdb("break sum.c:4\nrun\np total\nup\n", "dsp.out", "dsp"),
              AllOf(HasSubstr("4\t  return total;"), HasSubstr("$1 = 6\n"), HasSubstr("3\t  out[get_global_id(0)]")));
}

}  // namespace
}  // namespace lockstep::test
