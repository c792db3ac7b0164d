#include "compiler/analysis/choose_gang.hpp"

#include <cmath>

#include <llvm/Analysis/ScalarEvolution.h>

#include "compiler/analysis/gang_cost.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr unsigned kMostParts = 16;
constexpr uint64_t kUsualSize = 512;
/// What a larger gang has to gain for each doubling, and how much worse a runner-up may look.
constexpr double kLeastGain = 1.04;
constexpr double kRunnerUpMargin = 1.35;
constexpr double kCostOfMasks = 1.3;

unsigned cover(uint64_t size, unsigned most) {
  return size == 0 ? most : std::min<uint64_t>(std::bit_ceil(size), most);
}

/// The share of an axis that whole gangs cover. Where the code has assumptions, the border gangs fail them.
double coverage(uint64_t size, unsigned step, unsigned smallestStep, bool losesBorder) {
  if (step == smallestStep) return 1;
  if (size == 0) size = kUsualSize + (step / 2);
  const uint64_t gangs = size / step;
  const double lost = losesBorder && gangs > 0 ? std::min(1.0, static_cast<double>(gangs) / 2) : 0;
  return (static_cast<double>(gangs) - lost) * step / static_cast<double>(size);
}

}  // namespace

Gang GangField::smallestGang() const {
  if (!foldsRows) return {.lanes = lanes, .columns = lanes};
  const unsigned columns = cover(size[0], lanes);
  const unsigned rows = size[1] == 0 ? 1 : cover(size[1], lanes / columns);
  return {.lanes = columns * rows, .columns = columns, .rows = rows};
}

GangChoice chooseGang(Function& region, const GangField& field, const VectorMachine& machine,
                      unsigned instructionBudget, FunctionAnalysisManager& analyses) {
  const Gang smallest = field.smallestGang();
  if (region.getInstructionCount() > 2 * instructionBudget) return {smallest, smallest};
  DenseMap<const BasicBlock*, unsigned> tripCounts;
  for (const Loop* loop : analyses.getResult<LoopAnalysis>(region).getLoopsInPreorder()) {
    tripCounts[loop->getHeader()] = analyses.getResult<ScalarEvolutionAnalysis>(region).getSmallConstantTripCount(loop);
  }

  SmallVector<std::pair<double, Gang>> ranking;
  double fallback = 0;
  bool scalarMayWin = false;
  // Shapes depend much on the width, through alignment, and hardly on the number of rows.
  for (Gang widest = smallest; widest.parts() <= kMostParts; widest.columns *= 2) {
    const ShapeAnalysis shapes(region, {widest.lanes, widest.columns, 2 * widest.rows},
                               {.optimism = Optimism::Checkable});
    const GangCost cost(shapes, machine, tripCounts);
    if (widest == smallest) {
      fallback = kCostOfMasks * cost.cycles(smallest) / smallest.size();
      scalarMayWin = cost.isUncertain();
    }
    const size_t before = ranking.size();
    const bool losesBorder = !shapes.assumptions().empty();
    for (Gang gang = widest; gang.parts() <= kMostParts && (gang == widest || field.size[1] != 0); gang.rows *= 2) {
      const bool fits = gang.size() <= field.mostItems && cost.instructionCount(gang) <= instructionBudget;
      const double covered = coverage(field.size[0], gang.columns, smallest.columns, losesBorder) *
                             coverage(field.size[1], gang.rows, smallest.rows, losesBorder);
      if ((!fits && gang != smallest) || covered <= 0) break;
      // Each row is another stream through memory.
      const double doublings = std::log2(gang.parts()) + (std::log2(gang.rows / smallest.rows) / 2);
      const double perItem = (covered * cost.cycles(gang) / gang.size()) + ((1 - covered) * fallback);
      ranking.emplace_back(perItem * std::pow(kLeastGain, doublings), gang);
    }
    if (ranking.size() == before) break;
  }
  sort(ranking, [](const auto& left, const auto& right) { return left.first < right.first; });

  const auto [cycles, best] = ranking.front();
  GangChoice choice{best, best, scalarMayWin, cycles};
  const auto* const other =
      find_if(drop_begin(ranking), [&](const auto& entry) { return entry.first < kRunnerUpMargin * cycles; });
  if (other != ranking.end()) choice.runnerUp = other->second;
  return choice;
}

}  // namespace lockstep
