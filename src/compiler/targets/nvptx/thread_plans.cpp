#include "compiler/targets/nvptx/thread_plans.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/waiting_loops.hpp"

namespace lockstep {

using namespace llvm;

namespace {

// For a large card: two blocks for each multiprocessor, and enough threads to fill them.
constexpr uint64_t kFewestBlocks = 256;
constexpr uint64_t kThreadsToFill = 128 << 10;
constexpr uint64_t kThreadsPerFreeBlock = 256;
constexpr unsigned kCompactWarpColumns = 8;
constexpr unsigned kMostInstructions = 3200;
constexpr size_t kMostPlans = 6;

uint64_t itemCount(const KnownLaunch& known) {
  const Extent size = known.globalSize();
  return size[0] * size[1] * size[2];
}

bool needsThreadOfItsOwn(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return isa<AllocaInst>(instruction) || instruction.isVolatile() || (call != nullptr && call->isInlineAsm());
}

}  // namespace

std::vector<ThreadPlan> threadPlans(Function& item, Tiling tiling, const KnownLaunch& known) {
  std::vector<ThreadPlan> plans(1);
  const bool isFree = tiling == Tiling::Free;
  const Extent field = isFree ? known.globalSize() : known.localSize();
  const bool hasWholeGroups = tiling == Tiling::Groups && known.has(kUniformGroups);
  if ((!isFree && !hasWholeGroups) || is_contained(field, 0)) return plans;
  const bool sharesThreads = none_of(instructions(item), needsThreadOfItsOwn) && !mayWaitForOtherItems(item);

  const auto consider = [&](unsigned columns, unsigned rows, unsigned warpColumns = kGpuSubGroupSize) {
    const Gang gang{1, columns, rows};
    const bool fits =
        isFree ? field[0] >= columns && field[1] >= rows : field[0] % columns == 0 && field[1] % rows == 0;
    const uint64_t threads = field[0] * field[1] * field[2] / gang.size();
    const uint64_t fewestThreads = isFree ? kFewestBlocks * kGpuSubGroupSize : kGpuSubGroupSize / 2;
    const bool affordable =
        gang.size() == 1 || (sharesThreads && item.getInstructionCount() * gang.size() <= kMostInstructions);
    if (fits && threads >= fewestThreads && affordable && plans.size() < kMostPlans)
      plans.push_back({gang, warpColumns});
  };
  consider(4, 1);
  if (field[1] == 1) {
    consider(2, 1);
    consider(8, 1);
    return plans;
  }
  if (isFree) consider(1, 1, kCompactWarpColumns);
  consider(4, 4);
  consider(1, 4);
  consider(4, 2);
  if (isFree) consider(1, 4, kCompactWarpColumns);
  return plans;
}

Extent freeBlock(const ThreadPlan& plan, const KnownLaunch& known) {
  const Gang gang = plan.gang;
  const Extent size = known.globalSize();
  if (itemCount(known) == 0) return {kThreadsPerFreeBlock / 2, 1, 1};
  const uint64_t threads = std::clamp<uint64_t>(std::bit_floor(itemCount(known) / gang.size() / kFewestBlocks),
                                                kGpuSubGroupSize, kThreadsPerFreeBlock);
  // A warp lies along x, where memory is contiguous. Warps stack along y, where a stencil's neighbours are.
  const auto cover = [&](unsigned dim, unsigned items, uint64_t most) {
    return std::min(std::bit_ceil(divideCeil(size[dim], items)), most);
  };
  const uint64_t rows = cover(1, gang.rows, threads / cover(0, gang.columns, plan.warpColumns));
  return {cover(0, gang.columns, threads / rows) * gang.columns, rows * gang.rows, 1};
}

bool isSparse(Gang gang, const KnownLaunch& known) {
  return itemCount(known) != 0 && itemCount(known) / gang.size() < kThreadsToFill;
}

}  // namespace lockstep
