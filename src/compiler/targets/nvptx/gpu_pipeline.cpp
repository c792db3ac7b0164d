// The order of the GPU's passes, around those of ItemPipeline.
#include "compiler/targets/nvptx/gpu_pipeline.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/isolate_indices.hpp"

#include "compiler/passes/unroll_loops.hpp"
#include "compiler/passes/widen.hpp"
#include "compiler/targets/item_pipeline.hpp"
#include "compiler/targets/nvptx/cheapen_instructions.hpp"
#include "compiler/targets/nvptx/gpu_entry.hpp"
#include "compiler/targets/nvptx/gpu_primitives.hpp"
#include "compiler/targets/nvptx/gpu_sub_groups.hpp"
#include "compiler/targets/nvptx/map_address_spaces.hpp"
#include "compiler/targets/nvptx/ptx_target.hpp"
#include "compiler/targets/nvptx/thread_plans.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr unsigned kStepsAlongRows = 16;
constexpr unsigned kLoadsInSparseRange = 128;
constexpr unsigned kLoadsInFullRange = 8;

/// Loads from a buffer that nothing writes during the launch may use the read-only cache, and pass any store.
void markReadOnlyLoads(Function& function) {
  SmallPtrSet<const Value*, 8> written;
  SmallVector<LoadInst*> loads;
  for (Instruction& instruction : instructions(function)) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (load != nullptr && load->isSimple()) {
      loads.push_back(load);
    } else if (instruction.mayWriteToMemory() || isa<PtrToIntInst>(instruction)) {
      for (const Value* operand : instruction.operand_values()) {
        SmallVector<const Value*, 2> objects;
        if (operand->getType()->isPointerTy()) getUnderlyingObjects(operand, objects, nullptr, 0);
        written.insert_range(objects);
      }
    }
  }
  for (LoadInst* load : loads) {
    SmallVector<const Value*, 2> objects;
    getUnderlyingObjects(load->getPointerOperand(), objects, nullptr, 0);
    const auto isReadOnlyBuffer = [&](const Value* object) {
      const auto* buffer = dyn_cast<Argument>(object);
      return buffer != nullptr && buffer->getArgNo() >= static_cast<unsigned>(Param::FirstPointer) &&
             buffer->hasNoAliasAttr() && buffer->getType()->getPointerAddressSpace() != kLocalSpace &&
             !written.contains(buffer);
    };
    if (all_of(objects, isReadOnlyBuffer))
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
  }
}

bool computesInHalf(const Instruction& instruction) {
  return instruction.getType()->isHalfTy() && isa<BinaryOperator, CallInst>(instruction);
}

/// Threads that share a barrier have to run the same code, so only a freely tiled kernel may make assumptions.
void widenForThread(GpuEntryPlan& plan, LlvmPasses& passes) {
  Function& item = *plan.item.function;
  normalizeControlFlow(item, passes);
  isolateIndices(item);
  const bool isFree = plan.tiling == Tiling::Free;
  const ShapeAnalysis shapes(item, plan.gang, {.optimism = isFree ? Optimism::Checkable : Optimism::None});
  const Extent size = plan.known.globalSize();
  const bool sticksOut = isFree && (size[0] % plan.gang.columns != 0 || size[1] % plan.gang.rows != 0);
  plan.gangMayDecline = sticksOut || !shapes.assumptions().empty();
  plan.gangFunction = widen(shapes, {.predicatesBranches = true});
}

}  // namespace

VariantTraits lowerForGpu(Module& module, const KernelInfo& kernel, const CodeSpec& spec, TargetMachine& machine,
                          bool optimize) {
  ItemPipeline common(module, kernel, spec, machine, optimize);
  LlvmPasses& passes = common.passes();
  const KnownLaunch& known = common.known();
  common.makeItem([&](Function& function) { foldGpuConstants(function, architectureOf(machine)); }, nullptr);
  common.optimizeItem(kStepsAlongRows, BarrierCost::Instruction);
  Function& item = *common.item().function;

  const std::vector<ThreadPlan> plans =
      common.isTuned() ? threadPlans(item, common.tiling(), known) : std::vector<ThreadPlan>(1);
  const auto [gang, warpColumns] = plans[spec.candidate % plans.size()];
  if (common.isTuned()) unrollStreams(item, passes, isSparse(gang, known) ? kLoadsInSparseRange : kLoadsInFullRange);
  // Each thread repeats what follows from the arguments alone, where the CPU does that once.
  VariantTraits traits = common.commonTraits({&item}, Floats::Wanted);
  traits.candidateCount = plans.size();
  traits.itemsPerThread = {gang.columns, gang.rows, 1};
  if (traits.tilesFreely) traits.grain = freeBlock({gang, warpColumns}, known);
  traits.plan = formatv("{0}x{1} items in a thread{2}", gang.columns, gang.rows,
                        warpColumns < kGpuSubGroupSize ? ", in compact warps" : "");

  GpuEntryPlan plan{common.item(), known, common.tiling(), gang, nullptr, false, traits.grain};
  if (gang.size() > 1) {
    widenForThread(plan, passes);
    markReadOnlyLoads(*plan.gangFunction);
  }
  markReadOnlyLoads(item);
  lowerGpuSubGroups(item, passes);
  common.assemble(*makeGpuEntry(module, kernel, plan));
  lowerGpuPrimitives(module);
  mapAddressSpaces(module);

  Function& entry = *module.getFunction(gpuEntryName(kernel.name));
  passes.run(entry, "infer-address-spaces,nvvm-intr-range");
  common.optimizeAssembled(entry);
  passes.run(entry, "infer-alignment");
  // An instruction takes two halves at once.
  if (common.isTuned() && any_of(instructions(entry), computesInHalf)) passes.run(entry, "slp-vectorizer,adce");
  cheapenInstructions(entry);
  removeCompilerFences(entry);
  passes.removeUnused(module);
  return traits;
}

}  // namespace lockstep
