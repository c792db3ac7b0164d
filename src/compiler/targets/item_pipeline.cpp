#include "compiler/targets/item_pipeline.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/check/group_operations.hpp"
#include "compiler/check/guards.hpp"
#include "compiler/check/image_checks.hpp"
#include "compiler/check/keep_faults.hpp"
#include "compiler/check/place_guards.hpp"
#include "compiler/check/shadow_hooks.hpp"
#include "compiler/passes/debug_info.hpp"
#include "compiler/passes/guard_divisions.hpp"
#include "compiler/passes/inline_calls.hpp"
#include "compiler/passes/lower_private_memory.hpp"
#include "compiler/passes/pin_to_iterations.hpp"
#include "compiler/passes/promote_locally.hpp"

namespace lockstep {

using namespace llvm;

namespace {

// LLVM's passes. None may vectorize, thread jumps or unswitch before widening: that turns data into divergent control.
constexpr StringLiteral kPromote = "lower-expect,sroa<modify-cfg>,simplifycfg";
/// Without InstCombine, which must not see ids before they are narrowed.
constexpr StringLiteral kShrink = "sroa<modify-cfg>,early-cse<memssa>,instsimplify,simplifycfg,adce";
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
constexpr StringLiteral kTidyGangs = "sroa<modify-cfg>,early-cse,instsimplify,simplifycfg,adce";
constexpr StringLiteral kOptimizeGangs =
    "instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,loop-mssa(licm<allowspeculation>),early-cse<memssa>,"
    "loop(indvars),instcombine<no-verify-fixpoint>,simplifycfg,adce";

/// LLVM's passes take time for the whole function at each loop and each variable.
constexpr size_t kMostBlocks = 3000;

void retarget(Module& module, const TargetMachine& machine) {
  keepOnlyLines(module);
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  for (Function& function : module) {
    function.setCallingConv(CallingConv::C);
    if (!function.isDeclaration()) function.setLinkage(GlobalValue::InternalLinkage);
    // Clang takes every function that it cannot see for one that synchronizes.
    if (function.isDeclaration() && function.doesNotAccessMemory()) function.setNotConvergent();
    // Calls on two sides of a branch are made by different work-items.
    if (function.getName().starts_with("__ls_sub_group_")) function.addFnAttr(Attribute::NoMerge);
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call == nullptr) continue;
      call->setCallingConv(CallingConv::C);
      call->removeFnAttr(Attribute::NoInline);
      if (!call->isInlineAsm()) call->removeFnAttr(Attribute::Convergent);
    }
    function.removeFnAttr(Attribute::NoInline);
  }
}

}  // namespace

ItemPipeline::ItemPipeline(Module& module, const KernelInfo& kernel, const CodeSpec& spec, TargetMachine& machine,
                           bool optimize)
    : module_(module),
      kernel_(kernel),
      known_(spec.knownWords, spec.facts, kernel.maxGroupSize),
      passes_(&machine),
      optimize_(optimize),
      tuned_(optimize && spec.tier == Tier::Tuned),
      checks_(spec.checks) {
  retarget(module, machine);
}

void ItemPipeline::specialize(Function& function) const {
  foldKnownWords(function, param(function, Param::LaunchBlock), known_);
}

void ItemPipeline::tidy(Function& function) {
  passes_.run(function, kTidy);
}

void ItemPipeline::prepareLoops(Function& function) {
  passes_.run(function, kPrepareLoops);
}

void ItemPipeline::inlineKernel(function_ref<void(Function&)> foldConstants,
                                function_ref<void(Function&)> prepareKernel) {
  pinToIterations(module_);
  std::optional<OpaqueConstants> opaque;
  if (checks_ != 0) opaque.emplace(module_);
  if (needsShadow(checks_)) markGroupOperations(module_);
  Function& kernel = *module_.getFunction(kernel_.name);
  inlineCalls(
      kernel,
      [&](Function& function) {
        foldConstants(function);
        guardDivisions(function);
        dropPrivateVolatility(function);
        if (function.size() > kMostBlocks) promoteLocally(function);
        if (checks_ != 0) {
          markImageAccesses(function);
          promoteKeepingFaults(function, passes_);
        } else {
          passes_.run(function, kPromote);
        }
        census_.count(function);
      },
      [&](Function& function) {
        if (checks_ == 0) passes_.run(function, kShrink);
      });
  if (prepareKernel) prepareKernel(kernel);
  item_ = makeItemFunction(kernel, kernel_);
  dropPrivateVolatility(*item_.function);
  if (checks_ != 0) promoteKeepingFaults(*item_.function, passes_);
}

void ItemPipeline::placeGuards() {
  GuardPlacer guards(item_, kernel_, checkTraits_);
  checkImageAccesses(*item_.function, kernel_, guards);
  if (needsShadow(checks_)) {
    ShadowHooks(item_, checks_, guards).run();
  } else {
    guards.run();
  }
  passes_.run(*item_.function, "instsimplify");
  removePassingGuards(*item_.function);
}

void ItemPipeline::makeItem(function_ref<void(Function&)> foldConstants, function_ref<void(Function&)> prepareKernel) {
  inlineKernel(foldConstants, prepareKernel);
  if (checks_ != 0) placeGuards();
  Function& item = *item_.function;
  passes_.run(item, "sroa<modify-cfg>");
  specialize(item);
  // Common subexpressions go before InstCombine, which would fold a negation into one copy of a product.
  passes_.run(item, "sccp,simplifycfg,resolve-generic-pointers,early-cse,adce");
  applyBufferFacts(item_, kernel_, known_);
  tiling_ = chooseTiling(item_, known_);
  lowerWorkItemIds(item, tiling_, known_);
  specialize(item);
  passes_.run(item, kCombine);
  removePassingGuards(item);
  expandMemoryIntrinsics(item);
  passes_.run(item, kTidy);
}

void ItemPipeline::afterUnrolling() {
  Function& item = *item_.function;
  passes_.run(item, kAfterUnrolling);
  if (removePassingGuards(item)) passes_.run(item, kAfterUnrolling);
}

void ItemPipeline::optimizeItem(unsigned rowSteps, BarrierCost barriers) {
  Function& item = *item_.function;
  const bool keepsVectors = rowSteps == 1;

  const bool affordsLoopPasses = optimize_ && item.size() <= kMostBlocks;
  if (optimize_ && keepsVectors) passes_.run(item, kRejoinVectors);
  if (tuned_ && affordsLoopPasses) {
    constexpr unsigned kMostRounds = 3;
    passes_.run(item, kPrepareLoops);
    for (unsigned round = 0; round < kMostRounds && unrollShortLoops(item, passes_, barriers); ++round) {
      afterUnrolling();
      specialize(item);
      passes_.run(item, kPrepareLoops);
    }
  }
  if (!keepsVectors) splitVectors(item, passes_);
  if (tuned_ && affordsLoopPasses) {
    passes_.run(item, kOptimizeItem);
    if (!keepsVectors && unrollRowWalks(item, passes_, rowSteps)) afterUnrolling();
  } else if (affordsLoopPasses) {
    passes_.run(item, kPrepareLoops);
  }
}

void ItemPipeline::assemble(Function& entry) {
  inlineCalls(entry, [&](Function& function) {
    // What the scalar passes needed to know would now only become metadata.
    for (Argument& parameter : function.args()) {
      if (&function != &entry && !tuned_) parameter.removeAttr(Attribute::NoAlias);
      parameter.removeAttr(Attribute::Range);
    }
  });
  passes_.removeUnused(module_);
  foldKnownWords(entry, entry.getArg(0), known_);
}

void ItemPipeline::optimizeAssembled(Function& function) {
  passes_.run(function, kTidyGangs);
  if (tuned_) passes_.run(function, kOptimizeGangs);
}

VariantTraits ItemPipeline::commonTraits(ArrayRef<Function*> code, Floats floats) const {
  VariantTraits traits{
      .tilesFreely = tiling_ == Tiling::Free, .arenaFixedBytes = item_.staticLocalBytes, .check = checkTraits_};
  if (is_contained(map_range(item_.pointers, std::mem_fn(&PointerSource::kind)), PointerSource::Kind::GroupScratch)) {
    traits.arenaBytesPerItem = kScratchBytesPerItem;
  }
  const auto wantExtent = [&](size_t offset) {
    for (unsigned dim = 0; dim < 3; ++dim) traits.usefulWords.push_back(offset + (dim * sizeof(uint64_t)));
  };
  wantExtent(offsetof(LaunchHeader, globalSize));
  if (!traits.tilesFreely) wantExtent(offsetof(LaunchHeader, localSize));
  for (Function* function : code) {
    collectNumberWords(*function, param(*function, Param::LaunchBlock), kernel_, floats, traits.usefulWords);
  }
  return traits;
}

}  // namespace lockstep
