#include "compiler/pass_table.hpp"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/analysis/findings.hpp"
#include "compiler/analysis/item_function.hpp"
#include "compiler/build_error.hpp"
#include "compiler/check/group_operations.hpp"
#include "compiler/check/guards.hpp"
#include "compiler/check/keep_faults.hpp"
#include "compiler/check/lane_calls.hpp"
#include "compiler/check/place_guards.hpp"
#include "compiler/codegen/machine_code.hpp"
#include "compiler/codegen/variant_listing.hpp"
#include "compiler/frontend/kernel_signature.hpp"
#include "compiler/frontend/lower_printf.hpp"
#include "compiler/frontend/math_intrinsics.hpp"
#include "compiler/frontend/plain_types.hpp"
#include "compiler/frontend/program_globals.hpp"
#include "compiler/frontend/program_lifetime.hpp"
#include "compiler/passes/absorb_dot_sums.hpp"
#include "compiler/passes/cut_into_pieces.hpp"
#include "compiler/passes/guard_divisions.hpp"
#include "compiler/passes/host_imports.hpp"
#include "compiler/passes/inline_calls.hpp"
#include "compiler/passes/interleave_waits.hpp"
#include "compiler/passes/isolate_indices.hpp"
#include "compiler/passes/lower_atomics.hpp"
#include "compiler/passes/lower_halves.hpp"
#include "compiler/passes/lower_work_item_ids.hpp"
#include "compiler/passes/narrow_inductions.hpp"
#include "compiler/passes/outline_scalar_tails.hpp"
#include "compiler/passes/pin_to_iterations.hpp"
#include "compiler/passes/promote_locally.hpp"
#include "compiler/passes/split_at_barriers.hpp"
#include "compiler/passes/split_inductions.hpp"
#include "compiler/passes/split_vectors.hpp"
#include "compiler/passes/unroll_loops.hpp"
#include "compiler/passes/widen.hpp"
#include "compiler/spirv/bind_builtins.hpp"
#include "compiler/spirv/tidy_translation.hpp"
#include "compiler/spirv/wrap_kernels.hpp"
#include "compiler/targets/cpu/instruction_set.hpp"
#include "compiler/targets/nvptx/cheapen_instructions.hpp"
#include "compiler/targets/nvptx/gpu_primitives.hpp"
#include "compiler/targets/nvptx/gpu_sub_groups.hpp"
#include "compiler/targets/nvptx/map_address_spaces.hpp"
#include "compiler/ti/place_variables.hpp"
#include "compiler/ti/reconcile_calls.hpp"
#include "protocol/cpu_variant.hpp"
#include "protocol/dialect.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// A module, with all that a pass may ask for. Each accessor checks what its callers rely on.
struct Job {
  Job(Module& module, const PassSettings& settings, TargetMachine& machine)
      : module(module),
        settings(settings),
        known(settings.knownWords, settings.facts),
        target(machine),
        passes(&machine) {}

  [[nodiscard]] Function& function() const {
    const auto found = find_if_not(module, std::mem_fn(&Function::isDeclaration));
    if (found == module.end()) throw BuildError("the module defines no function");
    return *found;
  }

  [[nodiscard]] Function& kernel() const {
    Function& first = function();
    if (!isKernel(first) || (!first.arg_empty() && !first.hasMetadata("kernel_arg_name"))) {
      throw BuildError("'" + first.getName().str() + "' is no kernel with Clang's metadata on its arguments");
    }
    return first;
  }

  [[nodiscard]] Function& item() const {
    const auto fits = [](const Argument& parameter) {
      const auto which = static_cast<Param>(parameter.getArgNo());
      const Type& type = *parameter.getType();
      return which >= Param::LaunchBlock ? type.isPointerTy() : type.isIntegerTy(which >= Param::GroupX ? 64 : 32);
    };
    Function& first = function();
    if (first.arg_size() < static_cast<unsigned>(Param::FirstPointer) || !all_of(first.args(), fits) ||
        !first.getReturnType()->isVoidTy()) {
      throw BuildError("'" + first.getName().str() + "' is no item function, which takes five i32, three i64 and " +
                       "five or more pointers, and returns void");
    }
    return first;
  }

  Function& normalized() {
    normalizeControlFlow(item(), passes);
    return item();
  }

  Function& withoutAllocas() {
    if (any_of(instructions(item()), IsaPred<AllocaInst>)) throw BuildError("run lower-private-memory first");
    return normalized();
  }

  Function& region() {
    if (!callsTo(item(), kBarrierPrimitive).empty()) throw BuildError("run split-at-barriers first");
    return withoutAllocas();
  }

  [[nodiscard]] Gang gang() const {
    constexpr unsigned kMostLanes = 16;
    const Gang gang{settings.gang.lanes, settings.gang.columns, settings.gang.rows};
    const uint64_t size = uint64_t{gang.columns} * gang.rows;
    if (!isPowerOf2_32(gang.lanes) || !isPowerOf2_64(size) || gang.lanes > std::min<uint64_t>(size, kMostLanes) ||
        size > 1U << kMaxGangBits) {
      throw BuildError(
          "a gang's sizes are powers of two, with at most 16 lanes and 4096 items that fill whole vectors");
    }
    return gang;
  }

  [[nodiscard]] ShapeAnalysis shapes(Function& item) const {
    ShapeOptions options{.entryBits = settings.overhangs ? gang().allBits() : 0};
    if (settings.optimism == "checkable") {
      options.optimism = Optimism::Checkable;
    } else if (settings.optimism == "unchecked") {
      options.optimism = Optimism::Unchecked;
    } else if (settings.optimism != "none") {
      throw BuildError("optimism is none, checkable or unchecked");
    }
    return {item, gang(), options};
  }

  Module& module;
  const PassSettings& settings;
  KnownLaunch known;
  InstructionSet target;
  LlvmPasses passes;
  ItemMemory memory;
  std::optional<std::string> findings;  ///< set by an analysis
};

void runLowerPrintf(Job& job) {
  ProgramInfo program;
  lowerPrintf(job.module, program);
}

void runMakeItemFunction(Job& job) {
  Function& kernel = job.kernel();
  const KernelInfo info = describeSignature(kernel);
  applyBufferFacts(makeItemFunction(kernel, info), info, job.known);
  kernel.deleteBody();
}

void runPlaceGuards(Job& job) {
  Function& kernel = job.kernel();
  const KernelInfo info = describeSignature(kernel);
  const ItemFunction item = makeItemFunction(kernel, info);
  kernel.deleteBody();
  CheckTraits traits;
  GuardPlacer(item, info, traits).run();
}

void runLowerWorkItemIds(Job& job) {
  ItemFunction item{.function = &job.item()};
  for (const Argument& pointer : drop_begin(job.item().args(), static_cast<unsigned>(Param::FirstPointer))) {
    const bool isLocal = pointer.getType()->getPointerAddressSpace() == kLocalSpace;
    item.pointers.push_back({isLocal ? PointerSource::Kind::LocalArgument : PointerSource::Kind::Buffer});
  }
  lowerWorkItemIds(job.item(), chooseTiling(item, job.known), job.known);
}

void runSplitAtBarriers(Job& job) {
  Function& item = job.withoutAllocas();
  if (splitAtBarriers(item, job.memory).list.size() > 1) item.deleteBody();
}

void runWiden(Job& job) {
  Function& region = job.region();
  const auto hasVectors = [](const Instruction& instruction) { return instruction.getType()->isVectorTy(); };
  if (job.gang().lanes > 1 && any_of(instructions(region), hasVectors)) throw BuildError("run split-vectors first");
  widen(job.shapes(region), job.target.vectors());
  region.deleteBody();
}

void runChooseGang(Job& job) {
  const Extent size = job.known.globalSize();
  const VectorMachine& machine = job.target.vectors();
  const GangField field{.size = {size[0], size[1]}, .lanes = machine.lanes(), .mostItems = 1U << kMaxGangBits};
  Function& region = job.region();
  job.findings = listGangChoice(chooseGang(region, field, machine, UINT_MAX, job.passes.freshAnalyses()));
}

constexpr unsigned kTestedArchitecture = 90;

struct Entry {
  const char* name;
  void (*run)(Job&);
};

/// In the order in which a kernel meets them, and then the analyses.
constexpr auto kTable = std::to_array<Entry>({
    {"none", [](Job&) {}},
    {"tidy-translation", [](Job& job) { tidyTranslation(job.module); }},
    {"wrap-kernels", [](Job& job) { wrapKernels(job.module); }},
    {"bind-builtins", [](Job& job) { bindBuiltins(job.module); }},
    {"use-plain-types", [](Job& job) { usePlainTypes(job.module); }},
    {"resolve-indirect-calls", [](Job& job) { resolveIndirectCalls(job.module); }},
    {"place-c-variables", [](Job& job) { placeCVariables(job.module, cpuDialect().maxLocalBytes); }},
    {"reconcile-calls", [](Job& job) { reconcileCalls(job.module); }},
    {"call-builtins-for-math", [](Job& job) { callBuiltinsForMath(job.module); }},
    {"lower-printf", runLowerPrintf},
    {"repair-lifetimes", [](Job& job) { repairLifetimes(job.module); }},
    {"gather-constructors", [](Job& job) { gatherConstructors(job.module); }},
    {"move-program-globals", [](Job& job) { moveProgramGlobals(job.module, cpuDialect().maxGlobalVariableBytes); }},
    {"pin-to-iterations", [](Job& job) { pinToIterations(job.module); }},
    {"mark-group-operations", [](Job& job) { markGroupOperations(job.module); }},
    {"fold-target-constants", [](Job& job) { job.target.foldConstants(job.function(), kCpuSubGroupSize); }},
    {"guard-divisions", [](Job& job) { guardDivisions(job.function()); }},
    {"promote-locally", [](Job& job) { promoteLocally(job.function()); }},
    {"promote-keeping-faults", [](Job& job) { promoteKeepingFaults(job.function(), job.passes); }},
    {"inline-calls", [](Job& job) { inlineCalls(job.function(), [](Function&) {}); }},
    {"interleave-waits", [](Job& job) { interleaveWaits(job.kernel(), job.passes); }},
    {"make-item-function", runMakeItemFunction},
    {"place-guards", runPlaceGuards},
    {"remove-passing-guards", [](Job& job) { removePassingGuards(job.function()); }},
    {"fold-known-words",
     [](Job& job) { foldKnownWords(job.item(), param(job.item(), Param::LaunchBlock), job.known); }},
    {"lower-work-item-ids", runLowerWorkItemIds},
    {"expand-memory-intrinsics", [](Job& job) { expandMemoryIntrinsics(job.function()); }},
    {"unroll-short-loops", [](Job& job) { unrollShortLoops(job.normalized(), job.passes); }},
    {"split-vectors", [](Job& job) { splitVectors(job.function(), job.passes); }},
    {"unroll-row-walks", [](Job& job) { unrollRowWalks(job.item(), job.passes, job.gang().lanes); }},
    {"unroll-streams", [](Job& job) { unrollStreams(job.item(), job.passes, job.gang().lanes); }},
    {"narrow-inductions", [](Job& job) { narrowInductions(job.function(), job.passes); }},
    {"outline-scalar-tails", [](Job& job) { outlineScalarTails(job.function(), job.passes); }},
    {"outline-retry-loops", [](Job& job) { outlineRetryLoops(job.function(), job.passes); }},
    {"drop-private-volatility", [](Job& job) { dropPrivateVolatility(job.function()); }},
    {"lower-private-memory", [](Job& job) { lowerPrivateMemory(job.item(), job.memory); }},
    {"normalize-control-flow", [](Job& job) { job.normalized(); }},
    {"split-inductions", [](Job& job) { splitInductions(job.normalized()); }},
    {"split-at-barriers", runSplitAtBarriers},
    {"hoist-guards", [](Job& job) { hoistGuards(job.region(), job.passes); }},
    {"lower-guards", [](Job& job) { lowerGuards(job.function()); }},
    {"isolate-indices", [](Job& job) { isolateIndices(job.function()); }},
    {"widen", runWiden},
    {"lower-lane-calls", [](Job& job) { lowerLaneCalls(job.module); }},
    {"lower-local-atomics", [](Job& job) { lowerLocalAtomics(job.function()); }},
    {"lower-vector-primitives", [](Job& job) { job.target.lowerVectorPrimitives(job.module); }},
    {"lower-halves", [](Job& job) { lowerHalves(job.function(), /*hasConversions=*/false); }},
    {"cut-into-pieces", [](Job& job) { cutIntoPieces(job.function()); }},
    {"poll-for-stop", [](Job& job) { pollForStop(job.function(), job.passes); }},
    {"avoid-back-end-faults", [](Job& job) { job.target.avoidBackEndFaults(job.function()); }},
    {"lower-host-imports", [](Job& job) { lowerHostImports(job.module); }},
    {"absorb-dot-sums", [](Job& job) { absorbDotSums(job.function()); }},
    {"fold-gpu-constants", [](Job& job) { foldGpuConstants(job.function(), kTestedArchitecture); }},
    {"lower-gpu-sub-groups", [](Job& job) { lowerGpuSubGroups(job.item(), job.passes); }},
    {"lower-gpu-primitives", [](Job& job) { lowerGpuPrimitives(job.module); }},
    {"map-address-spaces", [](Job& job) { mapAddressSpaces(job.module); }},
    {"cheapen-instructions", [](Job& job) { cheapenInstructions(job.function()); }},
    {"shapes", [](Job& job) { job.findings = listShapes(job.shapes(job.normalized())); }},
    {"flow", [](Job& job) { job.findings = listFlow(job.shapes(job.normalized())); }},
    {"access-groups", [](Job& job) { job.findings = listAccessGroups(job.shapes(job.normalized())); }},
    {"guard-bound", [](Job& job) { job.findings = listGuardBound(findGuardBound(job.region())); }},
    {"chosen-gang", runChooseGang},
});

}  // namespace

std::vector<std::string> passNames() {
  const auto names = map_range(kTable, std::mem_fn(&Entry::name));
  return {names.begin(), names.end()};
}

std::string runPass(const std::string& name, const std::string& text, const PassSettings& settings) {
  const auto* entry = std::ranges::find(kTable, name, &Entry::name);
  if (entry == kTable.end()) throw BuildError("there is no pass '" + name + "'");
  LLVMContext context;
  SMDiagnostic error;
  const std::unique_ptr<Module> module = parseAssemblyString(text, error, context);
  if (module == nullptr)
    throw BuildError("line " + std::to_string(error.getLineNo()) + ": " + error.getMessage().str());
  verifyIr(*module);
  TargetMachine& machine = Machine::get(CpuTarget{settings.cpu}, CodeGenOptLevel::Default).machine();
  if (module->getDataLayoutStr().empty()) module->setDataLayout(machine.createDataLayout());

  Job job(*module, settings, machine);
  entry->run(job);
  verifyIr(*module);
  return job.findings ? *job.findings : irListing(*module);
}

}  // namespace lockstep
