// The order of the CPU's passes, around those of ItemPipeline.
#include "compiler/targets/cpu/cpu_pipeline.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/check/guards.hpp"
#include "compiler/check/lane_calls.hpp"
#include "compiler/codegen/debugger_info.hpp"
#include "compiler/passes/cut_into_pieces.hpp"
#include "compiler/passes/debug_info.hpp"
#include "compiler/passes/host_imports.hpp"
#include "compiler/passes/interleave_waits.hpp"
#include "compiler/passes/isolate_indices.hpp"
#include "compiler/passes/keep_variables.hpp"
#include "compiler/passes/lower_atomics.hpp"
#include "compiler/passes/narrow_inductions.hpp"
#include "compiler/passes/outline_scalar_tails.hpp"
#include "compiler/passes/split_inductions.hpp"
#include "compiler/targets/cpu/instruction_set.hpp"
#include "compiler/targets/cpu/plan_regions.hpp"
#include "compiler/targets/item_pipeline.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr StringLiteral kNarrowUses = "instcombine<no-verify-fixpoint>";
/// Without a gang, an item's own loops may still be vectorized.
constexpr StringLiteral kOptimizeScalar =
    "jump-threading,gvn,loop-mssa(licm<allowspeculation>),loop(indvars),loop-vectorize,slp-vectorizer,"
    "instcombine<no-verify-fixpoint>,simplifycfg";

/// The module holds only what the kernel calls.
bool knowsSubGroups(const Module& module) {
  return any_of(module, [](const Function& function) { return function.getName().starts_with("__ls_sub_group_"); });
}

/// Pins the variables, if they are described and will belong to one running work-item at a time.
std::optional<VariableKeeper> keeperFor(Module& module, const CodeSpec& spec, bool optimize) {
  const bool runsAlone = !optimize && spec.forcedGang == ForcedGang{} && !knowsSubGroups(module);
  // The checker follows pointers best when they are not in memory.
  if (!runsAlone || spec.checks != 0 || !describesVariables(module)) return std::nullopt;
  return VariableKeeper(module);
}

class Pipeline {
 public:
  Pipeline(Module& module, const KernelInfo& kernel, const CodeSpec& spec, TargetMachine& machine, bool optimize)
      : module_(module),
        kernel_(kernel),
        spec_(spec),
        variables_(keeperFor(module, spec, optimize)),
        common_(module, kernel, spec, machine, optimize),
        instructionSet_(machine),
        optimize_(optimize) {}

  VariantTraits run() {
    const bool isStoppable = module_.getFunction(kernel_.name)->hasFnAttribute(kStoppableAttribute);
    common_.makeItem([&](Function& function) { instructionSet_.foldConstants(function, cpuSubGroupSize(kernel_)); },
                     [&](Function& kernel) {
                       letSubGroupsWait(kernel);
                       if (variables_) variables_->fillTable(kernel);
                     });
    chooseLanes();
    common_.optimizeItem(lanes_, BarrierCost::Region);
    if (lanes_ > 1 && common_.isTuned() && narrowInductions(item(), passes())) passes().run(item(), kNarrowUses);
    if (lanes_ == 1 && common_.isTuned()) outlineScalarTails(item(), passes());
    outlineRetryLoops(item(), passes());
    formRegions();
    const RegionPlans plans = widenRegions(regions_, planRequest(), passes());
    Function& entry =
        *makeEntryPoint(module_, kernel_, {common_.item(), regions_, plans.code, common_.known(), common_.tiling()});
    VariantTraits traits = traitsOf(plans);
    for (const RegionCode& code : plans.code) {
      const GangCode& usual = code.usual();
      if (common_.isTuned() && usual.gang.size() == 1) passes().run(*usual.function, kOptimizeScalar);
    }
    finish(entry, isStoppable);
    traits.hostImports = lowerHostImports(module_);
    return traits;
  }

 private:
  [[nodiscard]] Function& item() const { return *common_.item().function; }
  LlvmPasses& passes() { return common_.passes(); }

  void letSubGroupsWait(Function& kernel) {
    if (!knowsSubGroups(module_)) return;
    // The checker has yet to see the accesses that these passes would merge and move.
    const auto mayWait = [](const Instruction& instruction) {
      return instruction.isAtomic() || instruction.isVolatile();
    };
    if (spec_.checks != 0 && none_of(instructions(kernel), mayWait)) return;
    common_.tidy(kernel);
    common_.prepareLoops(kernel);
    interleaveWaits(kernel, passes());
  }

  /// Code that is written in wide vectors can keep them, with one item to a vector. Timing tells which way is faster.
  void chooseLanes() {
    if (common_.item().runsInOrder) return;
    const bool hasSubGroups = common_.tiling() == Tiling::FlatGroups;
    const bool handVectorized = optimize_ && !hasSubGroups && common_.isHandVectorized();
    constexpr unsigned kLargestToSplit = 800;
    splittingIsRival_ = common_.isTuned() && handVectorized && item().getInstructionCount() <= kLargestToSplit;
    const bool keepsVectors = handVectorized && !(splittingIsRival_ && spec_.candidate == 1);
    lanes_ = !optimize_ || keepsVectors ? 1 : instructionSet_.vectors().lanes();
    if (spec_.forcedGang.lanes != 0) lanes_ = spec_.forcedGang.lanes;
    if (hasSubGroups) lanes_ = cpuSubGroupSize(kernel_);
  }

  void formRegions() {
    if (variables_) variables_->placeTable(item(), memory_);
    lowerPrivateMemory(item(), memory_);
    normalizeControlFlow(item(), passes());
    splitInductions(item());
    regions_ = splitAtBarriers(item(), memory_);
    for (Region& region : regions_.list) {
      Function& function = *region.function;
      if (variables_) variables_->describe(function);
      if (hasBarriers()) {
        useLocalIdsAsSlots(function, common_.tiling());
        common_.specialize(function);
      }
      if (hasBarriers() || memory_.bytesPerItem() != 0) common_.tidy(function);
      if (lanes_ > 1) splitVectors(function, passes());
      if (spec_.checks != 0 && common_.isTuned()) {
        normalizeControlFlow(function, passes());
        region.hoisted = hoistGuards(function, passes());
        if (region.hoisted.region != nullptr) prepareForWidening(*region.hoisted.region);
      }
      prepareForWidening(function);
    }
  }

  void prepareForWidening(Function& function) {
    lowerGuards(function);
    normalizeControlFlow(function, passes());
    isolateIndices(function);
  }

  [[nodiscard]] bool hasBarriers() const { return regions_.list.size() > 1; }

  [[nodiscard]] std::optional<Slowdown> whyScalar() const {
    if (common_.item().runsInOrder) return Slowdown::RunsInOrder;
    return optimize_ ? std::nullopt : std::optional(Slowdown::NotOptimized);
  }

  [[nodiscard]] PlanRequest planRequest() const {
    const unsigned alternative = splittingIsRival_ && spec_.candidate > 0 ? spec_.candidate - 1 : spec_.candidate;
    const ForcedGang forced = common_.item().runsInOrder ? ForcedGang{1, 1, 1} : spec_.forcedGang;
    return {common_.tiling(),
            common_.known(),
            instructionSet_.vectors(),
            lanes_,
            common_.isTuned(),
            forced,
            alternative,
            hasLines(module_) && spec_.checks == 0,
            whyScalar()};
  }

  [[nodiscard]] VariantTraits traitsOf(const RegionPlans& plans) const {
    VariantTraits traits =
        common_.commonTraits(map_to_vector(regions_.list, std::mem_fn(&Region::function)), Floats::Ignored);
    traits.plan = plans.description;
    traits.remarks = plans.remarks.list();
    traits.candidateCount = plans.alternativeCount + (splittingIsRival_ ? 1 : 0);
    const Gang gang = plans.code.front().usual().gang;
    if (traits.tilesFreely) traits.grain = {gang.columns, gang.rows, 1};
    if (hasBarriers()) {
      traits.arenaBytesPerItem += memory_.bytesPerItem();
    } else {
      traits.arenaFixedBytes += memory_.bytesPerItem() * gang.size();
    }
    return traits;
  }

  void finish(Function& entry, bool isStoppable) {
    if (spec_.checks != 0) lowerLaneCalls(module_);
    tellCopiesApart(entry);
    common_.assemble(entry);
    lowerLocalAtomics(entry);
    instructionSet_.lowerVectorPrimitives(module_);
    if (variables_) {
      // The back end then keeps the statements in their order.
      entry.addFnAttr(Attribute::OptimizeNone);
      entry.addFnAttr(Attribute::NoInline);
    } else {
      cutIntoPieces(entry);
    }
    for (Function& piece : module_) {
      if (piece.isDeclaration()) continue;
      if (!variables_) common_.optimizeAssembled(piece);
      if (isStoppable) pollForStop(piece, passes());
      instructionSet_.supplyHalfArithmetic(piece);
      instructionSet_.avoidBackEndFaults(piece);
    }
    passes().removeUnused(module_);
  }

  Module& module_;
  const KernelInfo& kernel_;
  const CodeSpec& spec_;
  std::optional<VariableKeeper> variables_;
  ItemPipeline common_;
  InstructionSet instructionSet_;
  bool optimize_;

  bool splittingIsRival_ = false;
  unsigned lanes_ = 1;

  ItemMemory memory_;
  Regions regions_;
};

}  // namespace

VariantTraits lowerForCpu(Module& module, const KernelInfo& kernel, const CodeSpec& spec, TargetMachine& machine,
                          bool optimize) {
  return Pipeline(module, kernel, spec, machine, optimize).run();
}

}  // namespace lockstep
