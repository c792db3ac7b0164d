#include "compiler/check/shadow_hooks.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/check/group_operations.hpp"
#include "compiler/check/lane_calls.hpp"
#include "compiler/passes/host_imports.hpp"
#include "protocol/check_shadow.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr uint64_t kWordBytes = sizeof(uint64_t);

Value* callId(IRBuilder<>& builder, StringRef primitive, unsigned dim) {
  FunctionCallee callee =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(primitive, builder.getInt64Ty(), builder.getInt32Ty());
  auto& function = *cast<Function>(callee.getCallee());
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  return builder.CreateCall(callee, builder.getInt32(dim));
}

/// The bytes of `run` of what a store writes, as words.
SmallVector<Value*> wordsOf(IRBuilder<>& builder, Value* value, ByteRun run) {
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  if (value->getType()->isPtrOrPtrVectorTy()) {
    value = builder.CreatePtrToInt(value, layout.getIntPtrType(value->getType()));
  }
  const auto* vector = dyn_cast<FixedVectorType>(value->getType());
  const uint64_t bits = layout.getTypeSizeInBits(value->getType()->getScalarType());
  const uint64_t step = divideCeil(bits, 8);
  if (value->getType()->isAggregateType() || step > kWordBytes) return {};
  SmallVector<Value*> words(divideCeil(run.size, kWordBytes), builder.getInt64(0));
  for (uint64_t offset = 0; offset < run.size; offset += step) {
    Value* piece = vector != nullptr ? builder.CreateExtractElement(value, (run.offset + offset) / step) : value;
    piece = builder.CreateZExt(builder.CreateBitCast(piece, builder.getIntNTy(bits)), builder.getInt64Ty());
    Value*& word = words[offset / kWordBytes];
    word = builder.CreateOr(builder.CreateShl(piece, offset % kWordBytes * 8), word);
  }
  return words;
}

/// None if they are too many, or not known beforehand.
SmallVector<Value*> writtenWords(IRBuilder<>& builder, Instruction& access, ByteRun run) {
  if (access.isAtomic() || run.size == 0 || run.size > kMaxTypeAlignment) return {};
  if (auto* store = dyn_cast<StoreInst>(&access)) return wordsOf(builder, store->getValueOperand(), run);
  SmallVector<Value*> words;
  for (uint64_t offset = 0; offset < run.size; offset += kWordBytes) {
    if (const auto* fill = dyn_cast<MemSetInst>(&access)) {
      Value* byte = builder.CreateZExt(fill->getValue(), builder.getInt64Ty());
      words.push_back(builder.CreateMul(byte, builder.getInt64(UINT64_MAX / UINT8_MAX)));
      continue;
    }
    Value* word = builder.getInt64(0);
    const uint64_t size = std::min(run.size - offset, kWordBytes);
    const uint64_t step = size & -size;
    for (uint64_t part = 0; part < size; part += step) {
      Value* from = builder.CreatePtrAdd(cast<MemTransferInst>(access).getRawSource(), builder.getInt64(offset + part));
      Value* piece = builder.CreateFreeze(builder.CreateAlignedLoad(builder.getIntNTy(step * 8), from, Align()));
      word = builder.CreateOr(builder.CreateShl(builder.CreateZExt(piece, builder.getInt64Ty()), part * 8), word);
    }
    words.push_back(word);
  }
  return words;
}

/// Tells apart the iterations of the loops around a block.
class Iterations {
 public:
  explicit Iterations(Function& function) : dominators_(function), loops_(dominators_) {}

  Value* hashAt(IRBuilder<>& builder) {
    constexpr uint32_t kOddFactor = 0x9E3779B1;
    Value* hash = builder.getInt32(0);
    for (const Loop* loop = loops_.getLoopFor(builder.GetInsertBlock()); loop != nullptr;
         loop = loop->getParentLoop()) {
      hash = builder.CreateAdd(builder.CreateMul(hash, builder.getInt32(kOddFactor)), counterOf(*loop));
    }
    return builder.CreateZExt(hash, builder.getInt64Ty());
  }

 private:
  Value* counterOf(const Loop& loop) {
    PHINode*& counter = counters_[&loop];
    if (counter != nullptr) return counter;
    BasicBlock* header = loop.getHeader();
    IRBuilder<> builder(header, header->getFirstNonPHIIt());
    counter = builder.CreatePHI(builder.getInt32Ty(), 2);
    Value* next = builder.CreateAdd(counter, builder.getInt32(1));
    for (BasicBlock* from : predecessors(header)) {
      counter->addIncoming(loop.contains(from) ? next : builder.getInt32(0), from);
    }
    return counter;
  }

  DominatorTree dominators_;
  LoopInfo loops_;
  DenseMap<const Loop*, PHINode*> counters_;
};

/// The DSP's plain C has only pointers of the private space, and they may point anywhere.
unsigned spaceReachedBy(const Value& pointer) {
  const unsigned space = pointer.getType()->getPointerAddressSpace();
  if (space != kPrivateSpace) return space;
  SmallVector<const Value*, 2> objects;
  getUnderlyingObjects(&pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, IsaPred<AllocaInst>) ? kPrivateSpace : kGenericSpace;
}

}  // namespace

ShadowHooks::ShadowHooks(const ItemFunction& item, uint32_t checks, GuardPlacer& guards)
    : function_(*item.function), checks_(checks), guards_(guards), context_(guards.context()) {
  const HandOffs handOffs(function_);
  for (Instruction& instruction : instructions(function_)) {
    if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction)) continue;
    facts_[&instruction] = factsOf(instruction, handOffs);
  }

  IRBuilder<> builder(cast<Instruction>(context_)->getNextNode());
  localId_ = callId(builder, "__ls_local_id", 2);
  for (const unsigned dim : {1, 0}) {
    Value* before = builder.CreateMul(localId_, callId(builder, "__ls_local_size", dim));
    localId_ = builder.CreateAdd(before, callId(builder, "__ls_local_id", dim));
  }
  SmallVector<Value*> arguments{context_};
  for (const unsigned dim : {0, 1, 2}) arguments.push_back(callId(builder, "__ls_group_id", dim));
  arguments.append({builder.CreatePtrToInt(param(function_, Param::Arena), builder.getInt64Ty()),
                    builder.getInt64(item.staticLocalBytes)});
  createLaneCall(builder, kCheckEnter, arguments, {});
  FunctionCallee watched =
      function_.getParent()->getOrInsertFunction(kCheckWatched, builder.getInt64Ty(), context_->getType());
  markHostImport(*cast<Function>(watched.getCallee()), ImportKind::Constant);
  watched_ = builder.CreateCall(watched, context_);
}

void ShadowHooks::run() {
  for (const GuardedAccess& access : guards_.run()) show(access);
  showBarriers();
}

ShadowHooks::Facts ShadowHooks::factsOf(Instruction& access, const HandOffs& handOffs) const {
  Facts facts;
  const auto note = [&](AccessMode bit, bool holds) { facts.mode |= holds ? bit : 0U; };
  const auto* update = dyn_cast<AtomicRMWInst>(&access);
  const bool onlyReplaces = update != nullptr && update->getOperation() == AtomicRMWInst::Xchg && update->use_empty();
  const bool onlyMoves = copiesAggregate(access) || isInAsyncCopy(access);
  note(kAccessNeedsValue, (checks_ & kCheckUnwritten) != 0 && !onlyMoves && !onlyReplaces);
  note(kAccessIsAtomic, access.isAtomic());
  note(kAccessIsAsync, isInAsyncCopy(access));
  note(kAccessMayRelease, handOffs.beforeRelease.contains(&access));
  note(kAccessMayAcquire, handOffs.afterAcquire.contains(&access));
  if (const auto* intrinsic = dyn_cast<MemIntrinsic>(&access)) {
    const auto* length = dyn_cast<ConstantInt>(intrinsic->getLength());
    if (length == nullptr || !length->isZero()) facts.runs = {{0, length != nullptr ? length->getZExtValue() : 0}};
  } else if (isa<LoadInst, StoreInst>(access)) {
    facts.runs = usedBytes(access);
  } else {
    facts.runs = {{0, function_.getDataLayout().getTypeStoreSize(access.getOperand(1)->getType())}};
  }
  return facts;
}

Value* ShadowHooks::isWatched(IRBuilder<>& builder, const Value& object) const {
  const auto* id = dyn_cast<ConstantInt>(&object);
  if (id == nullptr) return nullptr;
  return builder.CreateIsNotNull(builder.CreateAnd(watched_, uint64_t{1} << id->getLimitedValue(kLastWatchedBit)));
}

void ShadowHooks::show(const GuardedAccess& guarded) {
  Instruction& access = *guarded.instruction;
  Value* pointer = guarded.pointer();
  const unsigned space = spaceReachedBy(*pointer);
  const Facts& facts = facts_.at(&access);
  if ((checks_ & (kCheckRaces | kCheckUnwritten | kCheckEdma)) == 0 || space == kPrivateSpace) return;
  const bool writes = guarded.writes();
  uint32_t mode = facts.mode;
  if (writes) mode |= kAccessWrites;
  if (writes && guarded.kind != SiteKind::AtomicUpdate) mode &= ~kAccessNeedsValue;
  if (space == kLocalSpace) mode |= kAccessIsLocal;
  if (space == kGenericSpace) mode |= kAccessIsGeneric;

  IRBuilder<> builder(&access);
  Value* condition = writes || space == kLocalSpace ? nullptr : isWatched(builder, *guarded.object);
  Type* word = builder.getInt64Ty();
  Value* who = builder.CreateOr(builder.CreateShl(guarded.object, 32), localId_);
  for (const ByteRun run : facts.runs) {
    SmallVector<Value*> rows{who,
                             builder.CreateAdd(builder.CreatePtrToInt(pointer, word), builder.getInt64(run.offset))};
    const SmallVector<Value*> value = writes ? writtenWords(builder, access, run) : SmallVector<Value*>{};
    rows.append(value);
    if (run.size == 0) rows.push_back(builder.CreateZExt(cast<MemIntrinsic>(access).getLength(), word));
    createLaneCall(builder, kCheckAccess,
                   {context_, builder.getInt32(guarded.site),
                    builder.getInt32(mode | (value.empty() ? 0U : kAccessHasValue)), builder.getInt64(run.size)},
                   rows, condition);
  }
}

void ShadowHooks::showBarriers() {
  Iterations iterations(function_);
  const auto replace = [&](StringRef name, function_ref<void(IRBuilder<>&, CallInst&, Value*)> emit) {
    for (CallInst* mark : callsTo(function_, name)) {
      IRBuilder<> builder(mark);
      emit(builder, *mark, builder.CreateZExt(mark->getArgOperand(0), builder.getInt64Ty()));
      mark->eraseFromParent();
    }
  };
  replace(kArriveMark, [&](IRBuilder<>& builder, CallInst& mark, Value* fences) {
    createLaneCall(builder, kCheckArrive,
                   {context_, builder.getInt32(guards_.addSite(mark, {.kind = SiteKind::Barrier}))},
                   {localId_, fences, iterations.hashAt(builder)});
  });
  replace(kResumeMark,
          [&](IRBuilder<>& builder, CallInst&, Value*) { createLaneCall(builder, kCheckResume, context_, {}); });
  replace(kSubGroupMark, [&](IRBuilder<>& builder, CallInst&, Value* fences) {
    createLaneCall(builder, kCheckSubGroupBarrier, context_, {localId_, fences});
  });
}

}  // namespace lockstep
