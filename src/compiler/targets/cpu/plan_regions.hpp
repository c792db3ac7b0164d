#pragma once

#include "compiler/analysis/slowdowns.hpp"
#include "compiler/analysis/vector_machine.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/targets/cpu/entry_point.hpp"

namespace lockstep {

struct PlanRequest {
  Tiling tiling = Tiling::Free;
  const KnownLaunch& known;
  VectorMachine machine;
  unsigned lanes = 1;
  bool tuned = false;
  ForcedGang forced;
  unsigned alternative = 0;  ///< 0 for the cost model's favourite
  bool wantsRemarks = false;
  std::optional<Slowdown> whyScalar;  ///< if `lanes` or `forced` rule gangs out
};

struct RegionPlans {
  std::vector<RegionCode> code;
  unsigned alternativeCount = 1;
  std::string description;
  Remarks remarks;
};

/// Chooses the gangs of each region and widens it for them. Needs the form that normalizeControlFlow leaves.
RegionPlans widenRegions(const Regions& regions, const PlanRequest& request, LlvmPasses& passes);

}  // namespace lockstep
