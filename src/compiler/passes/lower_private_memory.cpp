#include "compiler/passes/lower_private_memory.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;

namespace {

Value* wideParam(IRBuilder<>& builder, Param which) {
  return builder.CreateSExt(param(*builder.GetInsertBlock()->getParent(), which), builder.getInt64Ty());
}

/// The pointers into one alloca, and their uses.
class PrivateObject {
 public:
  explicit PrivateObject(AllocaInst& alloca) : alloca_(alloca), layout_(alloca.getDataLayout()) {
    pointers_.insert(&alloca);
    // The list grows as it is walked.
    for (size_t next = 0; next < pointers_.size();) {
      for (const Use& use : pointers_[next++]->uses()) classify(use);
    }
    const auto isOurs = [&](Value* value) {
      return !value->getType()->isPointerTy() || isa<UndefValue>(value) || pointers_.contains(value);
    };
    for (Value* value : concat<Value* const>(pointers_, comparisons_)) {
      escapes_ |= !all_of(cast<Instruction>(value)->operand_values(), isOurs);
    }
  }

  /// The size of the pieces to interleave, or 0 if the object has to stay contiguous.
  [[nodiscard]] uint64_t granule() const {
    if (escapes_ || accesses_.empty()) return 0;
    const uint64_t first = sizeOf(*accesses_.front());
    const bool alike = all_of(accesses_, [&](const Instruction* access) { return sizeOf(*access) == first; });
    const uint64_t granule = alike && first <= sizeof(uint64_t) ? first : sizeof(uint32_t);
    const bool fits = all_of(accesses_, [&](const Instruction* access) {
      const uint64_t size = sizeOf(*access);
      const Type* type = getLoadStoreType(access);
      const bool splits = size <= granule || (size == 2 * granule && !type->isAggregateType() && !type->isVectorTy());
      return splits && std::has_single_bit(size) && getLoadStoreAlignment(access).value() >= std::min(size, granule);
    });
    return fits ? granule : 0;
  }

  void interleave(Value* start, uint64_t granule) {
    for (Value* value : comparisons_) {
      auto* comparison = cast<ICmpInst>(value);
      for (Use& use : comparison->operands()) use.set(offsetOf(use));
      comparison->setPredicate(comparison->getSignedPredicate());
      comparison->setSameSign(false);
    }
    for (Instruction* access : accesses_) rewrite(*access, start, granule);
    for (Value* pointer : pointers_) pointer->replaceAllUsesWith(PoisonValue::get(pointer->getType()));
    for (Value* pointer : pointers_) cast<Instruction>(pointer)->eraseFromParent();
  }

 private:
  [[nodiscard]] uint64_t sizeOf(const Instruction& access) const {
    return layout_.getTypeStoreSize(getLoadStoreType(&access));
  }

  void classify(const Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    const bool isAddress = isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1);
    if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
      pointers_.insert(user);
    } else if (isAddress && !user->isAtomic()) {
      accesses_.push_back(user);
    } else if (isa<ICmpInst>(user)) {
      comparisons_.insert(user);
    } else {
      escapes_ = true;
    }
  }

  Value* offsetOf(Value* pointer) {
    IRBuilder<> builder(&alloca_);
    if (pointer == &alloca_ || isa<UndefValue>(pointer)) return builder.getInt64(0);
    if (Value* known = offsets_.lookup(pointer)) return known;
    auto* instruction = cast<Instruction>(pointer);
    builder.SetInsertPoint(instruction);
    if (auto* phi = dyn_cast<PHINode>(instruction)) {
      PHINode* offset = builder.CreatePHI(builder.getInt64Ty(), phi->getNumIncomingValues());
      offsets_[pointer] = offset;
      for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        offset->addIncoming(offsetOf(value), block);
      return offset;
    }
    Value* offset = offsetOf(instruction->getOperand(isa<SelectInst>(instruction) ? 1 : 0));
    if (auto* select = dyn_cast<SelectInst>(instruction)) {
      offset = builder.CreateSelect(select->getCondition(), offset, offsetOf(select->getFalseValue()));
    } else if (isa<GetElementPtrInst>(instruction)) {
      offset = builder.CreateNSWAdd(emitGEPOffset(&builder, layout_, instruction, true), offset);
    }
    return offsets_[pointer] = offset;
  }

  void rewrite(Instruction& access, Value* start, uint64_t granule) {
    Value* offset = offsetOf(getLoadStorePointerOperand(&access));
    IRBuilder<> builder(&access);
    const uint64_t size = sizeOf(access);
    if (size < granule) {
      start = builder.CreatePtrAdd(start, builder.CreateAnd(offset, granule - 1));
      offset = builder.CreateAnd(offset, ~(granule - 1));
    }
    const auto piece = [&](uint64_t index) {
      Value* row = builder.CreateAdd(offset, builder.getInt64(index * granule));
      return builder.CreatePtrAdd(start, builder.CreateMul(row, wideParam(builder, Param::SlotCount)));
    };
    const Align alignment(std::min(size, granule));
    auto* store = dyn_cast<StoreInst>(&access);
    IntegerType* half = builder.getInt32Ty();
    if (store != nullptr && size <= granule) {
      builder.CreateAlignedStore(store->getValueOperand(), piece(0), alignment);
    } else if (store != nullptr) {
      Value* whole = builder.CreateBitOrPointerCast(store->getValueOperand(), builder.getInt64Ty());
      builder.CreateStore(builder.CreateTrunc(whole, half), piece(0));
      builder.CreateStore(builder.CreateTrunc(builder.CreateLShr(whole, 32), half), piece(1));
    } else if (size <= granule) {
      access.replaceAllUsesWith(builder.CreateAlignedLoad(access.getType(), piece(0), alignment));
    } else {
      const auto read = [&](uint64_t index) {
        return builder.CreateZExt(builder.CreateLoad(half, piece(index)), builder.getInt64Ty());
      };
      Value* low = read(0);
      access.replaceAllUsesWith(
          builder.CreateBitOrPointerCast(builder.CreateOr(low, builder.CreateShl(read(1), 32)), access.getType()));
    }
    access.eraseFromParent();
  }

  AllocaInst& alloca_;
  const DataLayout& layout_;
  SetVector<Value*> pointers_;
  SetVector<Value*> comparisons_;
  SmallVector<Instruction*> accesses_;
  /// Tracked, because an offset may be a value that a rewritten load gives way to.
  DenseMap<Value*, WeakTrackingVH> offsets_;
  bool escapes_ = false;
};

void lowerSpaceQueries(Function& item, uint64_t privateBytes) {
  const auto isWithin = [](IRBuilder<>& builder, const CallInst& call, Value* start, Value* bytes) {
    Value* address = builder.CreatePtrToInt(call.getArgOperand(0), builder.getInt64Ty());
    return builder.CreateICmpULT(builder.CreateSub(address, builder.CreatePtrToInt(start, builder.getInt64Ty())),
                                 bytes);
  };
  Value* arena = param(item, Param::Arena);
  Value* itemMemory = param(item, Param::ItemMemory);
  replaceCalls(item, "__ls_is_local", [&](CallInst& call) {
    IRBuilder<> builder(&call);
    return isWithin(builder, call, arena, builder.CreatePtrDiff(builder.getInt8Ty(), itemMemory, arena));
  });
  replaceCalls(item, "__ls_is_private", [&](CallInst& call) {
    IRBuilder<> builder(&call);
    return isWithin(builder, call, itemMemory,
                    builder.CreateMul(wideParam(builder, Param::SlotCount), builder.getInt64(privateBytes)));
  });
}

}  // namespace

uint64_t ItemMemory::allocate(uint64_t bytes, Align alignment) {
  const uint64_t place = alignTo(used_, alignment);
  used_ = place + bytes;
  return place;
}

Value* ItemMemory::address(IRBuilder<>& builder, uint64_t place, uint64_t stride) {
  Value* memory = param(*builder.GetInsertBlock()->getParent(), Param::ItemMemory);
  Value* object =
      builder.CreatePtrAdd(memory, builder.CreateMul(wideParam(builder, Param::SlotCount), builder.getInt64(place)));
  return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), stride), object, wideParam(builder, Param::Slot));
}

void dropPrivateVolatility(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    if (pointer == nullptr || !instruction.isVolatile()) continue;
    const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
    if (variable == nullptr || variable->hasMetadata(kStaysVolatileMetadata)) continue;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) load->setVolatile(false);
    if (auto* store = dyn_cast<StoreInst>(&instruction)) store->setVolatile(false);
  }
}

void lowerPrivateMemory(Function& item, ItemMemory& memory) {
  SmallVector<AllocaInst*> allocas;
  for (Instruction& instruction : make_early_inc_range(instructions(item))) {
    if (auto* alloca = dyn_cast<AllocaInst>(&instruction)) allocas.push_back(alloca);
    if (instruction.isLifetimeStartOrEnd()) instruction.eraseFromParent();
  }
  for (AllocaInst* alloca : allocas) {
    PrivateObject object(*alloca);
    const uint64_t granule = object.granule();
    const Align alignment = std::max(alloca->getAlign(), assumeAligned(granule));
    const uint64_t bytes = alignTo(*alloca->getAllocationSize(item.getDataLayout()), alignment);
    IRBuilder<> builder(alloca);
    Value* start = ItemMemory::address(builder, memory.allocate(bytes, alignment), granule == 0 ? bytes : granule);
    if (granule != 0) {
      object.interleave(start, granule);
    } else {
      alloca->replaceAllUsesWith(start);
      alloca->eraseFromParent();
    }
  }
  lowerSpaceQueries(item, memory.bytesPerItem());
}

}  // namespace lockstep
