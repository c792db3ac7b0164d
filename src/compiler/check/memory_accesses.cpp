#include "compiler/check/memory_accesses.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace lockstep {

using namespace llvm;

SmallVector<MemoryAccess> memoryAccessesOf(Function& function) {
  SmallVector<MemoryAccess> accesses;
  for (Instruction& instruction : instructions(function)) {
    const auto add = [&](unsigned operand, SiteKind kind, Type* type, Align alignment) {
      const uint64_t bytes = function.getDataLayout().getTypeStoreSize(type);
      accesses.push_back(
          {&instruction, operand, kind, ConstantInt::get(Type::getInt64Ty(type->getContext()), bytes), alignment});
    };
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      add(0, load->isAtomic() ? SiteKind::AtomicRead : SiteKind::Read, load->getType(), load->getAlign());
    } else if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
      add(1, store->isAtomic() ? SiteKind::AtomicWrite : SiteKind::Write, getLoadStoreType(store), store->getAlign());
    } else if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      add(0, SiteKind::AtomicUpdate, update->getType(), update->getAlign());
    } else if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      add(0, SiteKind::AtomicUpdate, swap->getCompareOperand()->getType(), swap->getAlign());
    } else if (auto* call = dyn_cast<MemIntrinsic>(&instruction)) {
      if (auto* copy = dyn_cast<MemTransferInst>(call)) {
        accesses.push_back({call, 1, SiteKind::Read, call->getLength(), copy->getSourceAlign().valueOrOne()});
      }
      accesses.push_back({call, 0, SiteKind::Write, call->getLength(), call->getDestAlign().valueOrOne()});
    }
  }
  return accesses;
}

}  // namespace lockstep
