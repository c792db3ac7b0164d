// The order of the passes.
#include "compiler/targets/cpu/cpu_pipeline.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/cut_into_pieces.hpp"
#include "compiler/passes/guard_divisions.hpp"
#include "compiler/passes/inline_calls.hpp"
#include "compiler/passes/interleave_waits.hpp"
#include "compiler/passes/isolate_indices.hpp"
#include "compiler/passes/lower_atomics.hpp"
#include "compiler/passes/split_inductions.hpp"
#include "compiler/passes/split_vectors.hpp"
#include "compiler/passes/unroll_loops.hpp"
#include "compiler/targets/cpu/instruction_set.hpp"
#include "compiler/targets/cpu/plan_regions.hpp"

namespace lockstep {

using namespace llvm;

namespace {

// LLVM's passes. None may vectorize, thread jumps or unswitch before widening: that turns data into divergent control.
constexpr StringLiteral kPromote = "lower-expect,sroa<modify-cfg>,simplifycfg";
constexpr StringLiteral kTidy = "sroa<modify-cfg>,early-cse,simplifycfg,adce";
constexpr StringLiteral kCombine = "instcombine<no-verify-fixpoint>,simplifycfg";
constexpr StringLiteral kPrepareLoops = "loop-mssa(loop-rotate,licm<allowspeculation>),simplifycfg,loop-simplify,lcssa";
constexpr StringLiteral kAfterUnrolling =
    "sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";
constexpr StringLiteral kOptimizeItem =
    "correlated-propagation,gvn<no-pre;no-load-pre>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(licm<allowspeculation>),dse,adce,simplifycfg";
/// Built-ins work component by component.
constexpr StringLiteral kRejoinVectors = "slp-vectorizer,vector-combine,instcombine<no-verify-fixpoint>";
/// Without a gang, an item's own loops may still be vectorized.
constexpr StringLiteral kOptimizeScalar =
    "jump-threading,gvn,loop-mssa(licm<allowspeculation>),loop(indvars),loop-vectorize,slp-vectorizer,"
    "instcombine<no-verify-fixpoint>,simplifycfg";
constexpr StringLiteral kTidyGangs = "sroa<modify-cfg>,early-cse,instsimplify,simplifycfg,adce";
constexpr StringLiteral kOptimizeGangs =
    "instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,loop-mssa(licm<allowspeculation>),early-cse<memssa>,"
    "loop(indvars),instcombine<no-verify-fixpoint>,simplifycfg,adce";

void retarget(Module& module, const TargetMachine& machine) {
  StripDebugInfo(module);
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  for (Function& function : module) {
    function.setCallingConv(CallingConv::C);
    if (!function.isDeclaration()) function.setLinkage(GlobalValue::InternalLinkage);
    // Clang takes every function that it cannot see for one that synchronizes.
    if (function.isDeclaration() && function.doesNotAccessMemory()) function.setNotConvergent();
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call == nullptr) continue;
      call->setCallingConv(CallingConv::C);
      call->removeFnAttr(Attribute::NoInline);
      call->removeFnAttr(Attribute::Convergent);
    }
    function.removeFnAttr(Attribute::NoInline);
  }
}

/// The module holds only what the kernel calls.
bool knowsSubGroups(const Module& module) {
  return any_of(module, [](const Function& function) { return function.getName().starts_with("__ls_sub_group_"); });
}

class Pipeline {
 public:
  Pipeline(Module& module, const KernelInfo& kernel, const CpuVariantSpec& spec, TargetMachine& machine, bool optimize)
      : module_(module),
        kernel_(kernel),
        spec_(spec),
        known_(spec.knownWords, spec.facts),
        instructionSet_(machine),
        passes_(&machine),
        optimize_(optimize),
        tuned_(optimize && spec.tier == Tier::Tuned) {}

  CpuVariantTraits run() {
    makeItem();
    chooseLanes();
    optimizeItem();
    formRegions();
    const RegionPlans plans = widenRegions(regions_, planRequest(), passes_);
    Function& entry = *makeEntryPoint(module_, kernel_, {item_, regions_, plans.code, known_, tiling_});
    CpuVariantTraits traits = traitsOf(plans);
    for (const RegionCode& code : plans.code) {
      const bool isScalar = code.whole.function == nullptr && code.fallback.gang.size() == 1;
      if (tuned_ && isScalar) passes_.run(*code.fallback.function, kOptimizeScalar);
    }
    finish(entry);
    return traits;
  }

 private:
  [[nodiscard]] Function& item() const { return *item_.function; }
  void specialize(Function& function) const { foldKnownWords(function, param(function, Param::LaunchBlock), known_); }

  void makeItem() {
    Function& kernel = *module_.getFunction(kernel_.name);
    inlineCalls(kernel, [&](Function& function) {
      instructionSet_.foldConstants(function);
      guardDivisions(function);
      dropPrivateVolatility(function);
      passes_.run(function, kPromote);
      census_.count(function);
    });
    if (knowsSubGroups(module_)) {
      passes_.run(kernel, kTidy);
      passes_.run(kernel, kPrepareLoops);
      interleaveWaits(kernel, passes_);
    }
    item_ = makeItemFunction(kernel, kernel_);
    dropPrivateVolatility(item());
    passes_.run(item(), "sroa<modify-cfg>");
    specialize(item());
    passes_.run(item(), "sccp,simplifycfg,resolve-generic-pointers,adce");
    applyBufferFacts(item_, kernel_, known_);
    tiling_ = chooseTiling(item_, known_);
    lowerWorkItemIds(item(), tiling_, known_);
    specialize(item());
    passes_.run(item(), kCombine);
    expandMemoryIntrinsics(item());
    passes_.run(item(), kTidy);
  }

  /// Code that is written in wide vectors can keep them, with one item to a vector. Timing tells which way is faster.
  void chooseLanes() {
    const bool hasSubGroups = tiling_ == Tiling::FlatGroups;
    const bool handVectorized = optimize_ && !hasSubGroups && census_.isHandVectorized();
    constexpr unsigned kLargestToSplit = 800;
    splittingIsRival_ = tuned_ && handVectorized && item().getInstructionCount() <= kLargestToSplit;
    const bool keepsVectors = handVectorized && !(splittingIsRival_ && spec_.candidate == 1);
    lanes_ = !optimize_ || keepsVectors ? 1 : instructionSet_.vectors().lanes();
    if (spec_.forcedGang.lanes != 0) lanes_ = spec_.forcedGang.lanes;
    if (hasSubGroups) lanes_ = kCpuSubGroupSize;
  }

  void optimizeItem() {
    // LLVM's loop passes take time for the whole function at each loop.
    constexpr size_t kMostBlocks = 3000;
    const bool affordsLoopPasses = optimize_ && item().size() <= kMostBlocks;
    if (optimize_ && lanes_ == 1) passes_.run(item(), kRejoinVectors);
    if (tuned_ && affordsLoopPasses) {
      constexpr unsigned kMostRounds = 3;
      passes_.run(item(), kPrepareLoops);
      for (unsigned round = 0; round < kMostRounds && unrollShortLoops(item(), passes_); ++round) {
        passes_.run(item(), kAfterUnrolling);
        specialize(item());
        passes_.run(item(), kPrepareLoops);
      }
    }
    if (lanes_ > 1) splitVectors(item(), passes_);
    if (tuned_ && affordsLoopPasses) {
      passes_.run(item(), kOptimizeItem);
      if (lanes_ > 1 && unrollRowWalks(item(), passes_, lanes_)) passes_.run(item(), kAfterUnrolling);
    } else if (affordsLoopPasses) {
      passes_.run(item(), kPrepareLoops);
    }
    outlineRetryLoops(item(), passes_);
  }

  void formRegions() {
    lowerPrivateMemory(item(), memory_);
    normalizeControlFlow(item(), passes_);
    splitInductions(item());
    regions_ = splitAtBarriers(item(), memory_);
    for (const Region& region : regions_.list) {
      Function& function = *region.function;
      if (hasBarriers()) {
        useLocalIdsAsSlots(function, tiling_);
        specialize(function);
      }
      if (hasBarriers() || memory_.bytesPerItem() != 0) passes_.run(function, kTidy);
      if (lanes_ > 1) splitVectors(function, passes_);
      normalizeControlFlow(function, passes_);
      isolateIndices(function);
    }
  }

  [[nodiscard]] bool hasBarriers() const { return regions_.list.size() > 1; }

  [[nodiscard]] PlanRequest planRequest() const {
    const unsigned alternative = splittingIsRival_ && spec_.candidate > 0 ? spec_.candidate - 1 : spec_.candidate;
    return {tiling_, known_, instructionSet_.vectors(), lanes_, tuned_, spec_.forcedGang, alternative};
  }

  [[nodiscard]] CpuVariantTraits traitsOf(const RegionPlans& plans) const {
    CpuVariantTraits traits{
        .tilesFreely = tiling_ == Tiling::Free, .arenaFixedBytes = item_.staticLocalBytes, .plan = plans.description};
    traits.candidateCount = plans.alternativeCount + (splittingIsRival_ ? 1 : 0);
    const RegionCode& first = plans.code.front();
    const Gang gang = first.whole.function != nullptr ? first.whole.gang : first.fallback.gang;
    if (traits.tilesFreely) traits.grain = {gang.columns, gang.rows, 1};
    if (is_contained(map_range(item_.pointers, std::mem_fn(&PointerSource::kind)), PointerSource::Kind::GroupScratch)) {
      traits.arenaBytesPerItem = kScratchBytesPerItem;
    }
    if (hasBarriers()) {
      traits.arenaBytesPerItem += memory_.bytesPerItem();
    } else {
      traits.arenaFixedBytes += memory_.bytesPerItem() * gang.size();
    }

    const auto wantExtent = [&](size_t offset) {
      for (unsigned dim = 0; dim < 3; ++dim) traits.usefulWords.push_back(offset + (dim * sizeof(uint64_t)));
    };
    wantExtent(offsetof(LaunchHeader, globalSize));
    if (!traits.tilesFreely) wantExtent(offsetof(LaunchHeader, localSize));
    for (const Region& region : regions_.list) {
      collectIntegerWords(*region.function, param(*region.function, Param::LaunchBlock), kernel_, traits.usefulWords);
    }
    return traits;
  }

  void finish(Function& entry) {
    inlineCalls(entry, [&](Function& function) {
      // What the scalar passes needed to know would now only become metadata.
      for (Argument& parameter : function.args()) {
        if (&function != &entry && !tuned_) parameter.removeAttr(Attribute::NoAlias);
        parameter.removeAttr(Attribute::Range);
      }
    });
    passes_.removeUnused(module_);
    foldKnownWords(entry, entry.getArg(0), known_);
    lowerLocalAtomics(entry);
    instructionSet_.lowerVectorPrimitives(module_);
    for (Function* piece : cutIntoPieces(entry)) {
      passes_.run(*piece, kTidyGangs);
      if (tuned_) passes_.run(*piece, kOptimizeGangs);
      instructionSet_.avoidBackEndFaults(*piece);
    }
    passes_.removeUnused(module_);
  }

  Module& module_;
  const KernelInfo& kernel_;
  const CpuVariantSpec& spec_;
  KnownLaunch known_;
  InstructionSet instructionSet_;
  LlvmPasses passes_;
  bool optimize_;
  bool tuned_;

  VectorCensus census_;
  ItemFunction item_;
  Tiling tiling_ = Tiling::Free;
  bool splittingIsRival_ = false;
  unsigned lanes_ = 1;
  ItemMemory memory_;
  Regions regions_;
};

}  // namespace

CpuVariantTraits lowerForCpu(Module& module, const KernelInfo& kernel, const CpuVariantSpec& spec,
                             TargetMachine& machine, bool optimize) {
  retarget(module, machine);
  return Pipeline(module, kernel, spec, machine, optimize).run();
}

}  // namespace lockstep
