// Source lines through the compiler, and the remarks that name them.
#include "compiler/codegen/build_variant.hpp"
#include "compiler/codegen/variant_listing.hpp"
#include "compiler/requests.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

std::string withLines(CompileRequest request) {
  request.keepLines = true;
  const ProgramReply reply = answer(request);
  EXPECT_THAT(reply, builds());
  return reply.binary;
}

CpuVariantReply variantOf(const std::string& binary, Tier tier = Tier::Tuned) {
  const CodeSpec spec{.tier = tier, .facts = kNarrowIds | kSmallBuffers | kDistinctBuffers | kUniformGroups};
  CpuVariantReply reply = answer(CpuVariantRequest{.binary = binary, .kernel = "k", .spec = spec},
                                 [](VariantPhase, const llvm::Module& module, const Machine&) { verifyIr(module); });
  EXPECT_EQ(reply.log, "");
  return reply;
}

/// The body starts on line 3.
std::string kernelWith(const std::string& body) {
  return "kernel void k(global float* a, global float* b, global int* n, int size) {\n"
         "  int i = get_global_id(0);\n" +
         body + "\n}\n";
}

std::vector<std::string> remarksOn(const std::string& body, const std::string& options = "", Tier tier = Tier::Tuned) {
  std::vector<std::string> found;
  for (const Remark& remark : variantOf(withLines(buildRequest(kernelWith(body), options)), tier).traits.remarks) {
    found.push_back(std::to_string(remark.chain.front().line) + ": " + remark.kind);
  }
  return found;
}

TEST(Remarks, NameSlowAccesses) {
  EXPECT_THAT(remarksOn("float x = b[n[i]];\na[i] = x;"), ElementsAre("3: gather"));
  EXPECT_THAT(remarksOn("float x = b[n[i]];\na[i] = x;", "", Tier::Quick), ElementsAre("3: gather"));
  EXPECT_THAT(remarksOn("float x = b[i];\na[n[i]] = x;"), ElementsAre("4: scatter"));
  EXPECT_THAT(remarksOn("a[i] = b[i * 1024];"), ElementsAre("3: strided access"));
  EXPECT_THAT(remarksOn("int bin = b[i];\natomic_inc(n + bin);"), ElementsAre("4: serialized atomic"));
}

TEST(Remarks, NameDivergence) {
  EXPECT_THAT(remarksOn("float x = b[i];\nfor (int k = 0; k < n[i]; ++k)\n  x = x * x + 1;\na[i] = x;"),
              ElementsAre("4: divergent loop"));
  EXPECT_THAT(remarksOn("float x = b[i];\nwhile (x < 100)\n  x = x * x + 1;\na[i] = x;"),
              ElementsAre("4: divergent loop"));
  EXPECT_THAT(remarksOn("float x = b[i];\nif (n[i] > 0)\n  for (int k = 0; k < size; ++k) x = x * x + 1;\n"
                        "else\n  for (int k = 0; k < size; ++k) x = 1 / x + 2;\na[i] = x;"),
              ElementsAre("4: divergent branch"));
}

TEST(Remarks, SayWhyItemsRunOneAtATime) {
  EXPECT_THAT(remarksOn("a[i] = 1;", "-cl-opt-disable"), ElementsAre("1: scalar fallback"));
  EXPECT_THAT(remarksOn("a[i] = 1;\nwhile (atomic_cmpxchg(n, 0, 1) != 0) {}\n*b += 1;\natomic_xchg(n, 0);"),
              ElementsAre("4: scalar fallback"));
}

TEST(Remarks, AreSilentOnCleanKernels) {
  for (const char* body : {
           "if (i < size) a[i] = b[i] + b[i + 1] + n[size];",
           "float x = b[i]; for (int k = 0; k < size; ++k) x = x * x + 1; a[i] = x;",
           "for (int k = i; k < size; k += get_global_size(0)) a[k] = b[k];",
           "a[i] = sin(b[i]) + pow(b[i], a[i]) + fmod(a[i], b[i]) + erf(b[i]);",
           "vstore4(vload4(i, b) * 2, i, a);",
           "atomic_add(n, (int)b[i]);",
           "local float t[256]; int l = get_local_id(0); t[l] = b[i]; barrier(CLK_LOCAL_MEM_FENCE); a[i] = t[255 - l];",
       }) {
    EXPECT_THAT(remarksOn(body), IsEmpty()) << body;
  }
}

TEST(Lines, LeadThroughHeadersAndLinkedObjects) {
  CompileRequest caller = buildRequest("float far(global float*, int);\n" + kernelWith("a[i] = far(b, n[i]);"));
  CompileRequest callee = buildRequest(
      "#include \"pick.h\"\r\n#line 70 \"made.cl\"\r\nfloat far(global float* p, int i) { // é\r\n"
      "  return pick(p, i);\r\n}");
  callee.headers = {{"pick.h", "static float pick(global float* p, int i) {\n  return vload2(0, p + i).x;\n}"}};
  caller.link = callee.link = false;
  const ProgramReply linked = answer(LinkRequest{{withLines(caller), withLines(callee)}, "", cpuDialect()});
  const std::vector<Remark> remarks = variantOf(linked.binary).traits.remarks;
  ASSERT_EQ(remarks.size(), 1);
  EXPECT_THAT(remarks.front().chain, ElementsAre(FieldsAre("pick.h", 2, 10, "pick", "  return vload2(0, p + i).x;"),
                                                 FieldsAre("made.cl", 71, 10, "far", "  return pick(p, i);"),
                                                 FieldsAre("<source>", 4, 8, "k", "a[i] = far(b, n[i]);")));
}

TEST(Lines, DoNotChangeTheCode) {
  const CompileRequest request = buildRequest(kernelWith(R"(
    local float t[64];
    float x = sin(b[n[i]]);
    for (int k = 0; k < size; ++k) {
      t[get_local_id(0)] = x;
      barrier(CLK_LOCAL_MEM_FENCE);
      while (x < t[k]) x = x * x + 1;
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    a[i] = x;)"));
  for (const Tier tier : {Tier::Quick, Tier::Tuned}) {
    EXPECT_TRUE(variantOf(withLines(request), tier).sharedObject ==
                variantOf(answer(request).binary, tier).sharedObject);
  }
}

}  // namespace
}  // namespace lockstep::test
