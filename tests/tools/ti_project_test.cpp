// Projects in TI's style, built and run with nothing but an install.
#include <gmock/gmock.h>

#include "install.hpp"

namespace lockstep::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class TiProject : public Install {
 protected:
  CommandResult inProject(const std::string& command) const {
    return runShell("cd '" + project_ + "' && export CXX='" CXX_COMPILER "' P='" + prefix_ + "' && " + command);
  }

  void expectExampleToPass(const std::string& command) const {
    std::filesystem::copy(EXAMPLES_FOLDER "/dsp_smoothing", project_);
    const CommandResult result = inProject(command);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, HasSubstr("\n0 of 3072000 pixels are wrong\n"));
  }

  std::string outputOfMain() const {
    const std::string build = R"("$CXX" -I"$P/include" main.cpp -L"$P/lib" -lOpenCL -locl_util)";
    return inProject(build + R"( && "$P/bin/lockstep" run --device dsp ./a.out)").output;
  }

  std::string project_ = folder_.path() + "/my project";
};

TEST_F(TiProject, ExampleRunsThroughMake) {
  expectExampleToPass(R"(ln -s "$P/share/lockstep/make.inc" .. &&
                         make -B MAKE_INC=../make.inc CXXFLAGS='-march=armv7-a -mfpu=neon' test)");
}

TEST_F(TiProject, ExampleRunsThroughCMake) {
  expectExampleToPass("'" CMAKE_PROGRAM "' -B build -DCMAKE_PREFIX_PATH=\"$P\" && '" CMAKE_PROGRAM
                      "' --build build && \"$P/bin/lockstep\" run --device dsp:am572x build/smoothing");
}

TEST_F(TiProject, ACopyOfTheRulesFindsTheInstallOnThePath) {
  folder_.write("my project/k.cl", "kernel void k() {}");
  ASSERT_EQ(inProject(R"(cp "$P/share/lockstep/make.inc" Makefile)").status, 0);
  EXPECT_THAT(inProject("PATH=/usr/bin:/bin make k.out").output, HasSubstr("Lockstep was not found"));
  EXPECT_EQ(inProject(R"(PATH="$P/bin:$PATH" make k.out && test -s k.out)").status, 0);
}

TEST_F(TiProject, CProgramAllocatesBeforeAnyContext) {
  folder_.write("my project/main.c", R"(
    #define CL_TARGET_OPENCL_VERSION 120
    #include <CL/opencl.h>
    #include <stdio.h>
    int main(void) {
      char* ddr = __malloc_ddr(1000);
      char* msmc = __malloc_msmc(1000);
      if (!ddr || !msmc) return 1;
      printf("%d %d %d %d", (int)(((size_t)ddr | (size_t)msmc) % 128), !!__is_in_malloced_region(ddr + 999),
             !!__is_in_malloced_region(&ddr), __ti_set_kernel_timeout_ms(NULL, 1) == CL_INVALID_KERNEL);
      __free_ddr(ddr);
      __free_msmc(msmc);
      printf(" %d %d", __is_in_malloced_region(ddr), __is_in_malloced_region(msmc));
      return 0;
    })");
  const std::string build =
      "'" C_COMPILER R"(' -std=c89 -pedantic -I"$P/include" main.c -L"$P/lib" -lOpenCL -locl_util)";
  ASSERT_EQ(inProject(build).output, "");
  EXPECT_EQ(inProject(R"("$P/bin/lockstep" run --device dsp ./a.out)").output, "0 1 0 1 0 0");
  EXPECT_THAT(inProject("mkdir none && env -i OCL_ICD_VENDORS=\"$PWD/none\" ./a.out").output,
              HasSubstr("lockstep run --device dsp"));
}

TEST_F(TiProject, UtilitiesReadFilesNameErrorsAndPrintTimes) {
  folder_.write("my project/bytes", std::string("a\0\r\n", 4));
  folder_.write("my project/main.cpp", R"(
    #include <ocl_util.h>
    #include <iostream>
    int main() {
      char* bytes;
      std::cout << ocl_read_binary("bytes", bytes) << ' ' << int(bytes[3]) << std::endl;
      delete[] bytes;
      const int missing = ocl_read_binary("absent", bytes), folder = ocl_read_binary(".", bytes);
      std::cout << missing << folder << !bytes << '\n';
      for (int code : {-5, -7103, -20}) std::cout << ocl_decode_error(code) << '\n';
      cl::Event event;
      cl::CommandQueue(cl::Context(CL_DEVICE_TYPE_ACCELERATOR), CL_QUEUE_PROFILING_ENABLE)
          .enqueueMarkerWithWaitList(nullptr, &event);
      event.wait();
      ocl_event_times(event, "mark");
      ocl_relative_times(event, "late", event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>() - 7000);
    })");
  EXPECT_THAT(outputOfMain(), ContainsRegex("^4 10\n.*absent.*\n001\nOut of resources\nThe kernel timed out\nUnknown\n"
                                            "(mark : [a-zA-Z ]+: [0-9]+ us\n){3}\nlate 7( [0-9]+){3}\n$"));
}

TEST_F(TiProject, SizesOfA32BitHostAreWidened) {
  folder_.write("my project/main.cpp", R"source(
    #include <ocl_util.h>
    int main() {
      const cl::Context context(CL_DEVICE_TYPE_ACCELERATOR);
      const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>()[0];
      const char* texts[] = {"kernel void k() { if (get_global_id(0) == 1 && get_global_id(1) == 2) unread",
                             "printf(\"%d %d\", (int)get_global_size(1), (int)get_local_size(1)); } unread"};
      const cl_uint lengths[] = {cl_uint(strlen(texts[0]) - 6), cl_uint(strlen(texts[1]) - 6)};
      const cl::Program source(clCreateProgramWithSource(context(), 2, texts, lengths, NULL));
      source.build();
      const cl_uint length = source.getInfo<CL_PROGRAM_BINARY_SIZES>()[0];
      auto* binary = reinterpret_cast<const unsigned char*>(source.getInfo<CL_PROGRAM_BINARIES>()[0]);
      const cl::Program program(clCreateProgramWithBinary(context(), 1, &device(), &length, &binary, NULL, NULL));
      program.build();
      const cl::CommandQueue queue(context);
      const cl_uint global[] = {2, 6}, local[] = {1, 3};
      clEnqueueNDRangeKernel(queue(), cl::Kernel(program, "k")(), 2, NULL, global, local, 0, NULL, NULL);
      queue.finish();
    })source");
  EXPECT_THAT(outputOfMain(), testing::MatchesRegex("\\[core [0-7]\\] 6 3"));
}

}  // namespace
}  // namespace lockstep::test
