// What sources the frontend accepts, and what it says about the others.
#include "compiler/requests.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

constexpr const char* kKernel = "kernel void k(global float* a) { a[get_global_id(0)] = 1.5; }\n";

TEST(Source, CleanSourceHasAnEmptyLogUnderEveryOption) {
  for (const char* options :
       {"", "-cl-std=CL1.0", "-cl-std=CL1.1", "-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0", "-g", "-Werror",
        "-cl-opt-disable", "-cl-fast-relaxed-math -cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero",
        "-cl-unsafe-math-optimizations -cl-finite-math-only -cl-single-precision-constant", "-I /no/such/folder",
        "-cl-fp32-correctly-rounded-divide-sqrt -cl-uniform-work-group-size -cl-strict-aliasing -cl-no-subgroup-ifp"}) {
    EXPECT_THAT(build("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" + std::string(kKernel), options),
                buildsSilently())
        << options;
  }
}

TEST(Source, EveryExtensionCanBeEnabledSilently) {
  for (const std::string& extension : cpuDialect().extensions) {
    EXPECT_THAT(build("#pragma OPENCL EXTENSION " + extension + " : enable\n"), buildsSilently()) << extension;
  }
}

TEST(Source, EnablingAMissingExtensionIsAWarning) {
  const std::string source = "#pragma OPENCL EXTENSION cl_made_up : enable\n";
  EXPECT_THAT(build(source).log, testing::HasSubstr("warning: the device does not have extension 'cl_made_up'"));
  EXPECT_THAT(build(source, "-w"), buildsSilently());
  EXPECT_TRUE(build(source, "-Werror").binary.empty());
}

TEST(Source, WindowsTextAndForeignCommentsBuild) {
  EXPECT_THAT(build("\xEF\xBB\xBF// größe\r\n#define ONE \\\r\n 1\r\n/* \xE9t\xE9 */kernel void k(global int* a) {\r\n"
                    "  *a = ONE;\r\n}"),
              buildsSilently());
}

TEST(Source, AProgramMayHaveNoKernels) {
  EXPECT_TRUE(infoOf(build("")).kernels.empty());
  EXPECT_TRUE(infoOf(build("int helper(void) { return 1; }")).kernels.empty());
}

TEST(Source, ErrorsGiveLineAndColumn) {
  EXPECT_THAT(build("kernel void k(global int* a) {\n  *a = missing;\n}"),
              failsWith(":2:8: error: use of undeclared identifier 'missing'"));
  EXPECT_THAT(build(kKernel, "-cl-quick"), failsWith("'-cl-quick'"));
}

TEST(Source, WarningsCanBeSilencedOrMadeErrors) {
  const std::string source = "#warning careful\n";
  EXPECT_THAT(build(source).log, HasSubstr("warning: careful"));
  EXPECT_THAT(build(source, "-w"), buildsSilently());
  EXPECT_THAT(build(source, "-Werror"), failsWith("careful"));
}

TEST(Source, WhatOlderCompilersOnlyWarnedAboutBuilds) {
  for (const char* source : {
           "kernel void k(global float2* a) { global float4* b = a; *b = 1; }",
           "kernel void k(global int* a) { ulong address = a; *a = address; }",
           "__attribute__((max_work_group_size(64))) kernel void k() {}",
           "kernel void k(global int* a) { const step = 2; *a = step; }",
       }) {
    EXPECT_THAT(build(source), builds()) << source;
    EXPECT_THAT(build(source, "-w"), buildsSilently()) << source;
  }
}

TEST(Source, MacrosDescribeTheDevice) {
  const auto holds = [](const std::string& condition, const char* options) {
    EXPECT_THAT(build("#if !(" + condition + ")\n#error\n#endif", options), buildsSilently()) << condition;
  };
  holds("__OPENCL_VERSION__ == 310 && __OPENCL_C_VERSION__ == 120 && __IMAGE_SUPPORT__ && __ENDIAN_LITTLE__", "");
  holds("cl_khr_fp64 && cl_khr_subgroups && cl_khr_fp16 && !defined __opencl_c_fp64", "");
  holds("__opencl_c_int64 && __opencl_c_subgroups && !defined __opencl_c_pipes", "-cl-std=CL3.0");
  holds(
      "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE >= 65536 && cl_khr_subgroup_ballot && !defined cl_khr_subgroup_named_barrier",
      "-cl-std=CL2.0");
  holds("__FAST_RELAXED_MATH__ && TWICE(2) == 4", "-cl-fast-relaxed-math -D \"TWICE(x)=x + x\"");
}

TEST(Source, WhatCouldNotRunFailsTheBuild) {
  EXPECT_THAT(build("int f(int); kernel void k(global int* a) { *a = f(1); }"), failsWith("undefined function 'f'"));
  EXPECT_THAT(build("extern constant int v; kernel void k(global int* a) { *a = v; }"),
              failsWith("undefined variable 'v'"));
  EXPECT_THAT(build("int g(int); int f(int n) { return g(n); } int g(int n) { return n ? f(n - 1) : 0; }\n"
                    "kernel void k(global int* a) { *a = f(*a); }"),
              failsWith("'f' is recursive"));
  EXPECT_THAT(build("kernel void k(int n) { if (n) k(n - 1); }"), failsWith("'k' is recursive"));
  EXPECT_THAT(build("kernel void k() { local int a[1 << 28]; a[0] = 1; }"),
              failsWith("1073741824 bytes of local memory"));
  EXPECT_THAT(build("void f(void) { int a[1 << 28]; a[0] = 1; } kernel void k() { f(); }"),
              failsWith("1073741824 bytes of private memory"));
  EXPECT_THAT(build("global int a[1 << 28];", "-cl-std=CL3.0"), failsWith("variable 'a' takes 1073741824 bytes"));
  EXPECT_THAT(build("kernel void k() { __asm__(\"nop\"); }"), failsWith("inline assembly"));
  EXPECT_THAT(build("kernel void k(global double* a) { *a *= 1.1L; }"), failsWith("wider than double"));
  EXPECT_THAT(build("kernel void k(read_only pipe int p) {}", "-cl-std=CL2.0"), failsWith("'p' of kernel 'k'"));
}

TEST(Source, FaultsInCodeThatNoKernelReachesAreForgiven) {
  EXPECT_THAT(build("int f(int); int unused(int n) { return f(unused(n)); } kernel void k() {}"), buildsSilently());
}

TEST(Headers, AreFoundOnDiskAndReportedWithTheirHashes) {
  const TemporaryFolder folder;
  const std::string far = folder.write("a b/é/far.h", "#define FAR 1\n");
  folder.write("near.h", "#define NEAR 2\n");
  CompileRequest request = buildRequest("#include <far.h>\n#include \"near.h\"\nconstant int sum = FAR + NEAR;",
                                        "-I \"" + folder.path() + "/a b/é\"");
  request.workingDirectory = folder.path();
  const ProgramReply reply = answer(request);
  EXPECT_THAT(reply, buildsSilently());
  EXPECT_THAT(reply.includedFiles,
              testing::UnorderedElementsAre(testing::FieldsAre(far, hashOf("#define FAR 1\n")),
                                            testing::FieldsAre(folder.path() + "/a b/é/near.h", Hash{}),
                                            testing::FieldsAre("./near.h", hashOf("#define NEAR 2\n"))));
}

TEST(Headers, EmbeddedOnesComeFirst) {
  const TemporaryFolder folder;
  folder.write("lib/value.h", "#error from disk\n");
  CompileRequest request = buildRequest("#include \"lib/value.h\"\nconstant int v = VALUE;", "-I" + folder.path());
  request.workingDirectory = folder.path();
  request.headers = {{"lib/value.h", "#include \"inner.h\""}, {"lib/inner.h", "#define VALUE 1"}, {"lib/value.h", "?"}};
  EXPECT_THAT(answer(request), buildsSilently());
}

TEST(Headers, NoneAreConsultedForAPlainSource) {
  const ProgramReply reply = build(kKernel);
  EXPECT_TRUE(reply.includedFiles.empty());
  EXPECT_TRUE(reply.cacheable);
}

TEST(Source, TheClockMakesItUncacheable) {
  EXPECT_FALSE(build("#define NOW __TIME__\nconstant char built[] = NOW;").cacheable);
  EXPECT_TRUE(build("// __DATE__\n").cacheable);
}

}  // namespace
}  // namespace lockstep::test
