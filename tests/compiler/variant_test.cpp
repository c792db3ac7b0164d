#include "compiler/codegen/build_variant.hpp"
#include "compiler/codegen/variant_listing.hpp"
#include "compiler/requests.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kSource = R"(
    int far(int n) { return popcount(n); }
    kernel void other(global int* a) { *a = far(*a); }
    kernel void fused(global float* a) { size_t i = get_global_id(0); a[i] = a[i] * a[i] + 3; }
    kernel void apart(global float* a) { size_t i = get_global_id(0); float p = a[i] * a[i]; a[i] = p + 3; })";

/// The IR after `phase`, or the assembly if that is Lowering.
std::string listing(const std::string& kernel, VariantPhase phase, const CpuTarget& cpu = {},
                    const std::string& options = "") {
  std::string text;
  const CpuVariantReply reply =
      answer({.binary = build(kSource, options).binary, .kernel = kernel, .cpu = cpu},
             [&](VariantPhase done, const llvm::Module& module, const Machine& machine) {
               if (done != phase) return;
               verifyIr(module);
               text = phase == VariantPhase::Lowering ? assemblyListing(module, machine) : irListing(module);
             });
  EXPECT_THAT(reply.sharedObject, StartsWith("\177ELF")) << reply.log;
  return text;
}

TEST(Variant, HoldsOnlyWhatItsKernelReaches) {
  EXPECT_THAT(listing("other", VariantPhase::Builtins), HasSubstr("define internal spir_func i32 @_Z8popcounti"));
  EXPECT_THAT(listing("fused", VariantPhase::Builtins), Not(HasSubstr("popcount")));
}

TEST(Variant, HasLineTablesOnlyOnRequest) {
  EXPECT_THAT(listing("fused", VariantPhase::Builtins, {}, "-g"), HasSubstr("!DILocation(line: 4,"));
  EXPECT_THAT(listing("fused", VariantPhase::Builtins), Not(HasSubstr("DILocation")));
}

#ifdef __x86_64__
TEST(Variant, FusesOnlyWithinAnExpression) {
  EXPECT_THAT(listing("fused", VariantPhase::Lowering, {"x86-64-v3"}), HasSubstr("vfmadd"));
  EXPECT_THAT(listing("apart", VariantPhase::Lowering, {"x86-64-v3"}), Not(HasSubstr("vfmadd")));
}

TEST(Variant, FeaturesChooseTheInstructionsAndTheNameOnlyTunes) {
  for (const char* name : {"znver4", "not-made-yet"}) {
    EXPECT_THAT(listing("apart", VariantPhase::Lowering, {name, "+sse4.2"}), HasSubstr("\tmul")) << name;
    EXPECT_THAT(listing("apart", VariantPhase::Lowering, {name, "+avx2"}), HasSubstr("\tvmul")) << name;
  }
}
#endif

TEST(Variant, BadRequestsGetALog) {
  EXPECT_THAT(answer(CpuVariantRequest{.binary = "junk", .kernel = "fused"}).log, HasSubstr("damaged"));
  EXPECT_THAT(answer(CpuVariantRequest{.binary = build(kSource).binary, .kernel = "far"}).log,
              HasSubstr("no kernel 'far'"));
}

TEST(VariantCommand, PrintsWhatIsAskedFor) {
  const TemporaryFolder folder;
  const std::string command = compilerPath() + " variant '" + folder.write("a b.cl", kSource) + "' ";
  const CommandResult listed = runShell(command + "fused --tier tuned --local 64 --emit llvm --time");
  EXPECT_EQ(listed.status, 0);
  EXPECT_THAT(listed.output, testing::AllOf(HasSubstr("@kernel.fused"), HasSubstr("code generation")));
  const CommandResult refused = runShell(command + "fused --arg n=3");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.output, HasSubstr("--arg n=3"));
}

}  // namespace
}  // namespace lockstep::test
