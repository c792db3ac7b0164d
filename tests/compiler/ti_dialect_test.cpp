// What builds for the DSP and what does not. tests/ti_dialect runs such programs.
#include "compiler/codegen/build_variant.hpp"
#include "compiler/requests.hpp"

namespace lockstep::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class TiDialect : public testing::Test {
 protected:
  [[nodiscard]] CompileRequest request(const std::string& source, const std::string& options = "") const {
    return {.source = source, .options = options, .workingDirectory = folder_.path(), .dialect = dspDialect(1024)};
  }

  [[nodiscard]] ProgramReply compileC(const std::string& source) const {
    CompileRequest plain = request(source);
    plain.language = SourceLanguage::PlainC;
    return answer(plain);
  }

  /// Builds a kernel with this body, and links it with the C.
  [[nodiscard]] ProgramReply link(const std::string& body, const std::string& c = "") const {
    const ProgramReply object = compileC(c);
    EXPECT_THAT(object, builds());
    folder_.write("my code.obj", object.binary);
    return answer(request("kernel void k(global int* a) {" + body + "}", "-a \"my code.obj\""));
  }

  [[nodiscard]] VariantTraits traits(const std::string& body) const {
    const CpuVariantReply reply = answer(CpuVariantRequest{.binary = link(body).binary, .kernel = "k"});
    EXPECT_EQ(reply.log, "");
    return reply.traits;
  }

  TemporaryFolder folder_;
};

TEST_F(TiDialect, IsForTheDspAlone) {
  for (const char* source : {"kernel void k(global int* a) { *(int*)a = 1; }", "kernel void k(size_t n) {}",
                             "kernel void k(global uint8_t* a) {}", "kernel void k() { abort(); }",
                             "#include \"dsp_edmamgr.h\"", "constant int version = __TI_OCL_VERSION;"}) {
    EXPECT_THAT(answer(request(source)), buildsSilently()) << source;
    EXPECT_THAT(build(source), Not(builds())) << source;
  }
  EXPECT_THAT(build("", "-a"), failsWith("unknown build option"));
  CompileRequest object = request("kernel void k() {}");
  object.link = false;
  EXPECT_THAT(answer(LinkRequest{{answer(object).binary}, "", cpuDialect()}), failsWith("compiled for the DSP"));
}

TEST_F(TiDialect, TakesStandardSources) {
  const char* source = R"(void set(private float* p) { *p = 1; }
                          void pass(float* p) { set(p); }
                          kernel void k(global float* a) { float x; pass(&x); *a = x; })";
  EXPECT_THAT(answer(request(source)), buildsSilently());
  for (const char* version : {"-cl-std=CL1.1", "-cl-std=CL2.0", "-cl-std=CL3.0 -g -Werror"}) {
    EXPECT_THAT(answer(request("kernel void k(global float* a) { *a = fract(*a, a) + __core_num(); }", version)),
                buildsSilently());
  }
}

TEST_F(TiDialect, DescribesKernels) {
  EXPECT_EQ(infoOf(answer(request("kernel void k(size_t n) {}"))).kernels.at(0).args.at(0).typeName, "size_t");
  EXPECT_EQ(infoOf(link("*a = 1;")).kernels.at(0).maxGroupSize, kMaxDspGroupSize);
  EXPECT_EQ(infoOf(link("barrier(0);")).kernels.at(0).maxGroupSize, kMaxGroupSize);
}

TEST_F(TiDialect, VectorizesAllButStatefulKernels) {
  const VariantTraits constant = traits("a[get_global_id(0)] = __core_num();");
  EXPECT_THAT(constant.plan, HasSubstr("in vectors of"));
  EXPECT_THAT(constant.hostImports, Contains("__core_num"));
  EXPECT_FALSE(constant.tilesFreely);
  const VariantTraits stateful = traits("a[get_global_id(0)] = __clock();");
  EXPECT_EQ(stateful.plan, "scalar");
  EXPECT_FALSE(stateful.tilesFreely);
}

TEST_F(TiDialect, RefusesCallsThatWouldLoseAValue) {
  EXPECT_THAT(link("missing(a);"), failsWith("undefined function 'missing'"));
  EXPECT_THAT(link("*a = missing;"), failsWith("undeclared identifier 'missing'"));
  EXPECT_THAT(link("f(1, 2);", "void f(int x) {}"), failsWith("'k' calls 'f' with 2 arguments, and it takes 1"));
  EXPECT_THAT(link("f(a);", "void f(int x) {}"), failsWith("argument 1 that its parameter cannot hold"));
  EXPECT_THAT(link("*a = f() * 2;", "float f(void) { return 1.5f; }"), failsWith("declare it"));
  EXPECT_THAT(link("*a = f();", "void f(void) {}"), failsWith("it returns none"));
  EXPECT_THAT(link("__ocl_EdmaMgr_wait();"), failsWith("with 0 arguments, and it takes 1"));
}

TEST_F(TiDialect, RefusesCThatCannotRunOnlyIfItIsReached) {
  for (const auto& [c, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"int f(int n) { return n ? f(n - 1) : 0; }", "'f' is recursive"},
           {"int f(int n, ...) { return n; }", "variable number of arguments"},
           {"int f(int n) { return *(int*)__builtin_alloca(n); }", "no fixed size"},
           {"int f(int n) { void* to = &&end; goto *to; end: return n; }", "address of a label"},
           {"int f(int n) { asm(\" NOP\"); return n; }", "inline assembly"},
           {"extern int x; int f(int n) { return x; }", "undefined variable 'x'"},
           {"#pragma DATA_SECTION(x, \".mem_l2\")\nint x[257]; int f(int n) { return x[n]; }", "needs 1028 bytes"},
           {"#pragma DATA_SECTION(x, \".mem_l2\")\nint x, *p = &x; int f(int n) { return *p; }", "its own 'x'"}}) {
    EXPECT_THAT(link("*a = f(*a);", c), failsWith(complaint)) << c;
    EXPECT_THAT(link("", c), builds()) << c;
  }
}

TEST_F(TiDialect, RefusesMalformedPragmas) {
  for (const char* rest : {"ALIGN", "ALIGN(x", "ALIGN(x,", "ALIGN(x, 3)", "ALIGN(x, y)", "SECTION(x, 4)"}) {
    EXPECT_THAT(compileC(std::string("#pragma DATA_") + rest + "\nint x;"), failsWith("malformed #pragma")) << rest;
  }
}

TEST_F(TiDialect, LinksOnlyItsOwnObjects) {
  EXPECT_THAT(link("").includedFiles, Contains(testing::Field(&IncludedFile::path, "my code.obj")));
  folder_.write("board.obj", "\177ELF and so on");
  folder_.write("cut.lib", "!<arch>\nmember");
  EXPECT_THAT(answer(request("", "board.obj")), failsWith("Lockstep's cl6x"));
  EXPECT_THAT(answer(request("", "cut.lib")), failsWith("'cut.lib' is damaged"));
  EXPECT_THAT(answer(request("", "absent.obj")), failsWith("cannot read 'absent.obj'"));
}

TEST_F(TiDialect, TakesFromAnArchiveWhatIsNeeded) {
  folder_.write("a.obj", compileC("int g(void) { return 1; }").binary);
  folder_.write("b.obj", compileC("int f(void) { return g(); }").binary);
  folder_.write("c.obj", compileC("int k(void) { return 2; }").binary);
  ASSERT_EQ(runShell("cd '" + folder_.path() + "' && ar rc all.lib a.obj b.obj c.obj").status, 0);
  EXPECT_THAT(answer(request("kernel void k(global int* a) { *a = f(); }", "all.lib")), buildsSilently());
}

}  // namespace
}  // namespace lockstep::test
