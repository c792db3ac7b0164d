#include "compiler/passes/widen/widen_effects.hpp"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/analysis/access_groups.hpp"
#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/widen/lane_addresses.hpp"
#include "compiler/passes/widen/shuffles.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Calls `body` with the number of each set bit of `bits`, or of each bit if `all`.
void forEachSetBit(IRBuilder<>& builder, Value* bits, bool all, function_ref<void(Value*)> body) {
  const unsigned count = bits->getType()->getIntegerBitWidth();
  if (all) {
    for (unsigned bit = 0; bit < count; ++bit) body(builder.getInt32(bit));
    return;
  }
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* loop = BasicBlock::Create(builder.getContext(), "", before->getParent());
  BasicBlock* after = BasicBlock::Create(builder.getContext(), "", before->getParent());
  bits = builder.CreateZExt(bits, builder.getInt32Ty());
  builder.CreateCondBr(builder.CreateIsNotNull(bits), loop, after);
  builder.SetInsertPoint(loop);
  PHINode* left = builder.CreatePHI(bits->getType(), 2);
  body(builder.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder.getTrue()));
  Value* rest = builder.CreateAnd(left, builder.CreateSub(left, builder.getInt32(1)));
  left->addIncoming(bits, before);
  left->addIncoming(rest, builder.GetInsertBlock());
  builder.CreateCondBr(builder.CreateIsNotNull(rest), loop, after);
  builder.SetInsertPoint(after);
}

/// The lanes of one part in stack memory, from where a loop can take them one by one.
class LaneArray {
 public:
  LaneArray(GangValues& values, Type* element)
      : values_(values), element_(element), memory_(values.temporary(element, values.gang().lanes)) {}

  void fill(Value* value, unsigned part) {
    if (fitsInLane(*element_)) return fill(values_.vector(value, part));
    for (unsigned lane = 0; lane < values_.gang().lanes; ++lane)
      set(builder().getInt32(lane), values_.scalar(value, part | lane));
  }
  void fill(Value* vector) { builder().CreateAlignedStore(vector, memory_, Align()); }
  void set(Value* lane, Value* value) { builder().CreateStore(value, builder().CreateGEP(element_, memory_, lane)); }
  Value* get(Value* lane) { return builder().CreateLoad(element_, builder().CreateGEP(element_, memory_, lane)); }
  Value* all() {
    if (fitsInLane(*element_)) return builder().CreateAlignedLoad(values_.vectorOf(element_), memory_, Align());
    Value* lanes = PoisonValue::get(values_.vectorOf(element_));
    for (unsigned lane = 0; lane < values_.gang().lanes; ++lane) {
      lanes = builder().CreateInsertElement(lanes, get(builder().getInt32(lane)), lane);
    }
    return lanes;
  }

 private:
  IRBuilder<>& builder() { return values_.builder(); }

  GangValues& values_;
  Type* element_;
  Value* memory_;
};

void repeatForEachPart(Instruction& instruction, const Mask& mask, GangValues& values) {
  IRBuilder<>& builder = values.builder();
  SmallVector<Instruction*, 4> copies;
  for (const unsigned item : itemsOver(values.gang().allBits())) {
    for (Use& use : copies.emplace_back(instruction.clone())->operands()) {
      use.set(values.scalar(use, item));
      // LLVM would put off each item's whole computation until its own call, and so undo the interleaving.
      if (use->getType()->isVectorTy()) builder.CreateStore(use, values.sink(builder.getPtrTy()), /*isVolatile=*/true);
    }
  }
  Copies results{.bits = values.gang().allBits()};
  for (const auto [item, copy] : enumerate(copies)) {
    results.values.push_back(values.onlyIf(values.active(mask, item, false), [&] { return builder.Insert(copy); }));
  }
  values.define(instruction, std::move(results));
}

/// The value that leaves the other operand as it is, for the updates whose order does not matter.
Constant* identityOf(const AtomicRMWInst& update) {
  if (!update.getType()->isIntegerTy()) return nullptr;
  const unsigned width = update.getType()->getIntegerBitWidth();
  const auto constant = [&](const APInt& value) { return ConstantInt::get(update.getType(), value); };
  switch (update.getOperation()) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
    case AtomicRMWInst::Or:
    case AtomicRMWInst::Xor:
    case AtomicRMWInst::UMax: return constant(APInt::getZero(width));
    case AtomicRMWInst::And:
    case AtomicRMWInst::UMin: return constant(APInt::getAllOnes(width));
    case AtomicRMWInst::Max: return constant(APInt::getSignedMinValue(width));
    case AtomicRMWInst::Min: return constant(APInt::getSignedMaxValue(width));
    default: return nullptr;
  }
}

Value* combineLanes(AtomicRMWInst& update, const Mask& mask, GangValues& values, unsigned part) {
  IRBuilder<>& builder = values.builder();
  const unsigned lanes = values.gang().lanes;
  const AtomicRMWInst::BinOp operation = update.getOperation();
  const AtomicRMWInst::BinOp combination = operation == AtomicRMWInst::Sub ? AtomicRMWInst::Add : operation;
  Value* identities = builder.CreateVectorSplat(lanes, identityOf(update));
  Value* active = values.active(mask, part, true);
  Value* prefixes = builder.CreateSelect(active, values.vector(update.getValOperand(), part), identities);
  prefixes = scanLanes(builder, prefixes, identities,
                       [&](Value* x, Value* y) { return buildAtomicRMWValue(combination, builder, x, y); });
  Value* pointer = values.scalar(update.getPointerOperand(), part);
  pointer = builder.CreateSelect(builder.CreateOrReduce(active), pointer, values.sink(pointer->getType()));
  Value* before = builder.CreateAtomicRMW(operation, pointer, builder.CreateExtractElement(prefixes, lanes - 1),
                                          update.getAlign(), update.getOrdering());
  return buildAtomicRMWValue(operation, builder, builder.CreateVectorSplat(lanes, before),
                             shiftUp(builder, prefixes, identities, 1));
}

}  // namespace

void serialize(Instruction& instruction, const Mask& mask, GangValues& values) {
  if (values.gang().lanes == 1) return repeatForEachPart(instruction, mask, values);
  if (instruction.isAtomic() || isa<CallInst>(instruction)) values.noteSlow(Slowdown::SerializedCall, instruction);
  IRBuilder<>& builder = values.builder();
  const Gang& gang = values.gang();
  const bool hasResult = !instruction.use_empty();
  const auto differsByLane = [&](const Value* value) {
    return (values.shapes().dependence(value) & gang.laneBits()) != 0;
  };
  const unsigned addressOperand = isa<StoreInst>(instruction) ? 1 : 0;
  Value* pointer = instruction.isAtomic() && differsByLane(instruction.getOperand(addressOperand))
                       ? instruction.getOperand(addressOperand)
                       : nullptr;

  SmallVector<LaneArray, 4> results;
  for (const unsigned part : itemsOver(gang.partBits())) {
    // An address is kept as a base and indices, which are half as wide.
    const LaneAddresses addresses =
        pointer == nullptr ? LaneAddresses{} : SplitPointer(values, pointer, 0).addresses(part);
    SmallVector<std::optional<LaneArray>, 4> operands(instruction.getNumOperands());
    for (const auto [array, operand] : zip(operands, instruction.operand_values())) {
      if (operand == pointer) {
        array.emplace(values, addresses.indices->getType()->getScalarType()).fill(addresses.indices);
      } else if (differsByLane(operand)) {
        array.emplace(values, operand->getType()).fill(operand, part);
      }
    }
    if (hasResult) results.emplace_back(values, instruction.getType());

    Value* active = values.asBits(values.active(mask, part, true));
    // Plain updates of local memory are short enough to be worth unrolling.
    const bool unrolls = pointer != nullptr && pointer->getType()->getPointerAddressSpace() == kLocalSpace;
    forEachSetBit(builder, active, mask.isFull() && unrolls, [&](Value* lane) {
      Instruction* copy = instruction.clone();
      for (auto [array, use] : zip(operands, copy->operands())) {
        Value* operand = array ? array->get(lane) : values.scalar(use.get(), part);
        use.set(use.get() == pointer ? addresses.at(builder, operand) : operand);
      }
      builder.Insert(copy);
      if (hasResult) results.back().set(lane, copy);
    });
  }
  if (!hasResult) return;
  values.define(instruction, [&](unsigned item, bool asVector) {
    LaneArray& array = results[item / gang.lanes];
    return asVector ? array.all() : array.get(builder.getInt32(item & gang.laneBits()));
  });
}

void widenAtomicUpdate(AtomicRMWInst& update, const Mask& mask, GangValues& values) {
  const Gang& gang = values.gang();
  const bool oneAddress = (values.shapes().dependence(update.getPointerOperand()) & gang.laneBits()) == 0;
  if (gang.lanes == 1 || !oneAddress || identityOf(update) == nullptr) return serialize(update, mask, values);
  values.define(update, [&](unsigned part, bool) { return combineLanes(update, mask, values, part); });
}

}  // namespace lockstep
