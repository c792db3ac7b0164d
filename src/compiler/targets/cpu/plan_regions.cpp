#include "compiler/targets/cpu/plan_regions.hpp"

#include <llvm/Support/FormatVariadic.h>

#include "compiler/analysis/choose_gang.hpp"
#include "compiler/analysis/waiting_loops.hpp"
#include "compiler/passes/widen.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Of vector instructions in a kernel's whole gangs. The least compile in about a tenth of a second.
constexpr unsigned kLeastBudget = 2400;
constexpr unsigned kMostBudget = 6000;
constexpr unsigned kBudgetPerInstruction = 4;

GangField fieldOf(const PlanRequest& request) {
  const bool isFree = request.tiling == Tiling::Free;
  const Extent size = isFree ? request.known.globalSize() : request.known.localSize();
  const uint64_t items = size[0] * size[1] * size[2];
  GangField field{.size = {size[0], size[1]}, .lanes = request.lanes, .mostItems = 1U << kMaxGangBits};
  if (request.tiling == Tiling::FlatGroups) field = {{items, 1}, request.lanes, field.mostItems, false};
  // The threads need several gangs each to share out the work.
  constexpr uint64_t kFewestGangs = 8;
  if (isFree && items != 0) field.mostItems = std::min<uint64_t>(field.mostItems, items / kFewestGangs);
  return field;
}

/// A constant guard leaves only so many items to cover.
GangField withinGuard(GangField field, Function& region) {
  const std::optional<GuardBound> guard = findGuardBound(region);
  const auto* bound = guard ? dyn_cast<ConstantInt>(guard->bound) : nullptr;
  if (bound == nullptr || bound->isNegative()) return field;
  field.size[0] = std::min(field.size[0], std::max<uint64_t>(bound->getZExtValue() + (guard->inclusive ? 1 : 0), 1));
  return field;
}

Gang forcedGang(const PlanRequest& request) {
  const bool isFlat = request.tiling == Tiling::FlatGroups;
  Gang gang{request.lanes, std::max(request.forced.columns, 1U), isFlat ? 1 : std::max(request.forced.rows, 1U)};
  gang.columns = std::max(gang.columns, gang.lanes / gang.rows);
  return gang;
}

class RegionWidener {
 public:
  RegionWidener(const PlanRequest& request, const GangField& field, Remarks& remarks)
      : request_(request), field_(field), remarks_(remarks) {}

  [[nodiscard]] RegionCode widen(const Region& versions, Gang gang, bool withWholeGangs) const {
    Function& region = *versions.function;
    const bool isTested = versions.hoisted.test != nullptr;
    RegionCode code{.guard = findGuardBound(region)};
    if (gang.size() == 1) {
      if (isTested) code.whole = {&versions.usual(), gang};
      code.fallback = {&region, gang};
      return code;
    }
    if (withWholeGangs) {
      const ShapeAnalysis shapes(versions.usual(), gang, {.optimism = Optimism::Checkable});
      const bool needsFallback = isTested || !shapes.assumptions().empty() || overhang(gang) != 0;
      if (gang.parts() > 1 || needsFallback) {
        code.whole = {gangFunction(shapes, true), gang};
        if (!needsFallback) return code;
      }
    }
    const unsigned columns = std::min(gang.lanes, gang.columns);
    const Gang vector{gang.lanes, columns, gang.lanes / columns};
    code.fallback = {&region, vector};
    if (vector.size() > 1) {
      code.fallback.function =
          gangFunction(ShapeAnalysis(region, vector, {.entryBits = overhang(vector)}), code.whole.function == nullptr);
    }
    return code;
  }

  /// For a region that has got a gang of one. `favourite` is the cost model's gang.
  void explainScalar(Function& region, Gang favourite, bool waits) const {
    if (request_.whyScalar) {
      remarks_.addScalarCode(*request_.whyScalar, region);
    } else if (waits) {
      remarks_.addScalarCode(Slowdown::WaitsForOthers, region);
    } else if (favourite.lanes > 1) {
      remarks_.addScalarCode(Slowdown::ScalarIsFaster, region);
      gangFunction(ShapeAnalysis(region, favourite, {.optimism = Optimism::Checkable}), true)->eraseFromParent();
    } else if (request_.lanes > 1 && field_.size[0] == 1 && field_.size[1] == 1) {
      remarks_.addScalarCode(Slowdown::SingleItem, region);
    }
  }

 private:
  [[nodiscard]] Function* gangFunction(const ShapeAnalysis& shapes, bool runsMost) const {
    SlowInstructions slow;
    const bool remarks = runsMost && request_.wantsRemarks && shapes.gang().lanes > 1;
    Function* function = lockstep::widen(shapes, request_.machine, remarks ? &slow : nullptr);
    if (remarks) remarks_.addGangCode(shapes, slow);
    return function;
  }

  /// The bits along which such gangs may stick out of the field.
  [[nodiscard]] GangBits overhang(Gang gang) const {
    const bool sizeHolds = request_.tiling == Tiling::Free || request_.known.has(kUniformGroups);
    const auto fits = [&](unsigned dim, unsigned step) {
      return sizeHolds && field_.size[dim] != 0 && field_.size[dim] % step == 0;
    };
    return (fits(0, gang.columns) ? 0 : gang.columnBits()) | (fits(1, gang.rows) ? 0 : gang.rowBits());
  }

  const PlanRequest& request_;
  const GangField& field_;
  Remarks& remarks_;
};

std::string describe(const RegionCode& code) {
  const Gang gang = code.usual().gang;
  if (gang.size() == 1) return "scalar";
  const bool hasBoth = code.whole.function != nullptr && code.fallback.function != nullptr;
  return formatv("{0}x{1} in vectors of {2}{3}", gang.columns, gang.rows, gang.lanes,
                 hasBoth ? " with a fallback" : "");
}

/// Each alternative is a gang for every region.
std::vector<std::vector<Gang>> alternativesFor(const Regions& regions, const PlanRequest& request,
                                               const GangField& field, LlvmPasses& passes) {
  const size_t count = regions.list.size();
  if (request.forced != ForcedGang{}) return {std::vector(count, forcedGang(request))};
  if (!request.tuned) return {std::vector(count, field.smallestGang())};

  unsigned instructions = 0;
  for (const Region& region : regions.list) instructions += region.usual().getInstructionCount();
  const uint64_t budget = std::clamp(kBudgetPerInstruction * instructions, kLeastBudget, kMostBudget);
  std::vector<Gang> best;
  std::vector<Gang> scalar;
  std::vector<GangChoice> choices;
  for (const Region& region : regions.list) {
    const uint64_t share = std::max(budget * region.usual().getInstructionCount() / instructions, budget / count);
    const GangChoice& choice = choices.emplace_back(chooseGang(region.usual(), withinGuard(field, *region.function),
                                                               request.machine, share, passes.freshAnalyses()));
    best.push_back(choice.best);
    scalar.push_back(choice.scalarMayWin && request.tiling != Tiling::FlatGroups ? Gang{} : choice.best);
  }
  std::vector<std::vector<Gang>> alternatives{best};
  if (scalar != best) alternatives.push_back(scalar);
  const auto costliest = std::ranges::max_element(choices, {}, &GangChoice::cyclesPerItem);
  best[costliest - choices.begin()] = costliest->runnerUp;
  if (alternatives.size() == 1 && best != alternatives.front()) alternatives.push_back(best);
  return alternatives;
}

}  // namespace

RegionPlans widenRegions(const Regions& regions, const PlanRequest& request, LlvmPasses& passes) {
  const GangField field = fieldOf(request);
  const std::vector<std::vector<Gang>> alternatives = alternativesFor(regions, request, field, passes);
  RegionPlans plans{.alternativeCount = static_cast<unsigned>(alternatives.size())};
  const RegionWidener widener(request, field, plans.remarks);
  for (auto [region, gang, favourite] :
       zip(regions.list, alternatives[request.alternative % alternatives.size()], alternatives.front())) {
    const bool runsAlone = request.tiling != Tiling::FlatGroups && mayWaitForOtherItems(*region.function);
    plans.code.push_back(widener.widen(region, runsAlone ? Gang{} : gang, request.tuned || gang.parts() > 1));
    if (request.wantsRemarks && (runsAlone || gang.size() == 1))
      widener.explainScalar(*region.function, favourite, runsAlone);
    plans.description += (plans.description.empty() ? "" : "; ") + describe(plans.code.back());
  }
  return plans;
}

}  // namespace lockstep
