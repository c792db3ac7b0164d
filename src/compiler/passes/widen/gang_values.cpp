#include "compiler/passes/widen/gang_values.hpp"

#include "compiler/analysis/access_groups.hpp"
#include "protocol/launch_block.hpp"

namespace lockstep {

using namespace llvm;

namespace {

Constant* wrappedConstant(Type* type, int64_t value) {
  return ConstantInt::get(type, APInt(64, value).sextOrTrunc(type->getIntegerBitWidth()));
}

}  // namespace

VectorType* GangValues::vectorOf(Type* element) const {
  return FixedVectorType::get(element, gang().lanes);
}

Copies GangValues::layoutOf(const Value& value) const {
  const Shape shape = shapes_.shape(&value);
  const bool hasVectors = fitsInLane(*value.getType()) || value.getType()->isIntegerTy(1);
  if (!hasVectors || (shape.varying & gang().laneBits()) == 0) return {.bits = shape.varying};
  return {.bits = shape.dependence() & gang().partBits(), .vectors = true};
}

void GangValues::define(const Value& value, function_ref<Value*(unsigned, bool)> make) {
  Copies copies = layoutOf(value);
  for (const unsigned item : itemsOver(copies.bits)) copies.values.push_back(make(item, copies.vectors));
  define(value, std::move(copies));
}

Value* GangValues::advance(Value* base, Constant* offset, const Shape& shape) {
  if (offset->isNullValue()) return base;
  if (base->getType()->isPtrOrPtrVectorTy()) return builder_.CreatePtrAdd(base, offset);
  return builder_.CreateAdd(base, offset, "", false, shape.exact && !base->getType()->isVectorTy());
}

Value* GangValues::scalar(Value* value, unsigned item) {
  const auto found = copies_.find(value);
  if (found == copies_.end()) return value;
  Value* copy = found->second.at(item);
  if (found->second.vectors) return builder_.CreateExtractElement(copy, item & gang().laneBits());
  if (item == 0) return copy;
  const Shape shape = shapes_.shape(value);
  const int64_t offset = shape.offset(item);
  if (offset == 0) return copy;
  Type* type = copy->getType()->isPointerTy() ? builder_.getInt64Ty() : copy->getType();
  return advance(copy, wrappedConstant(type, offset), shape);
}

Constant* GangValues::laneOffsets(const Shape& shape, unsigned item, Type* element) const {
  SmallVector<Constant*, 16> offsets;
  for (unsigned lane = 0; lane < gang().lanes; ++lane) {
    offsets.push_back(wrappedConstant(element, shape.offset((item & gang().partBits()) | lane)));
  }
  return ConstantVector::get(offsets);
}

Value* GangValues::vector(Value* value, unsigned item) {
  const auto found = copies_.find(value);
  if (found == copies_.end()) return builder_.CreateVectorSplat(gang().lanes, value);
  const Copies& copies = found->second;
  if (copies.vectors) return copies.at(item);

  const Shape shape = shapes_.shape(value);
  const unsigned part = item & gang().partBits() & shape.dependence();
  if (Value* known = converted_.lookup({value, part})) return known;
  Value* result = PoisonValue::get(vectorOf(value->getType()));
  if ((copies.bits & gang().laneBits()) != 0) {
    for (unsigned lane = 0; lane < gang().lanes; ++lane) {
      result = builder_.CreateInsertElement(result, scalar(value, part | lane), lane);
    }
  } else {
    result = builder_.CreateVectorSplat(gang().lanes, copies.at(part));
    Type* type = value->getType()->isPointerTy() ? builder_.getInt64Ty() : value->getType();
    if (shape.affineBits() != 0) result = advance(result, laneOffsets(shape, part, type), shape);
  }
  return converted_[{value, part}] = result;
}

Mask GangValues::fullMask() const {
  return {.copies = {.values = {builder_.getTrue()}}};
}

Copies GangValues::maskLayout(GangBits bits) const {
  return {.bits = bits & gang().partBits(), .vectors = (bits & gang().laneBits()) != 0};
}

Value* GangValues::active(const Mask& mask, unsigned item, bool asVector) {
  Value* copy = mask.copies.at(item);
  if (asVector == mask.copies.vectors) return copy;
  if (asVector) return builder_.CreateVectorSplat(gang().lanes, copy);
  return builder_.CreateExtractElement(copy, item & gang().laneBits());
}

Value* GangValues::asBits(Value* lanes) {
  return builder_.CreateBitCast(lanes, builder_.getIntNTy(cast<FixedVectorType>(lanes->getType())->getNumElements()));
}

Mask GangValues::restrict(const Mask& mask, Value* condition, bool outcome) {
  const GangBits bits = mask.bits | shapes_.dependence(condition);
  Mask result{.bits = bits, .copies = maskLayout(bits), .mayBeEmpty = true};
  for (const unsigned item : itemsOver(result.copies.bits)) {
    Value* holds = get(condition, item, result.copies.vectors);
    if (!outcome) holds = builder_.CreateNot(holds);
    // A select, because the condition of an inactive item may be poison.
    if (!mask.isFull()) holds = builder_.CreateLogicalAnd(active(mask, item, result.copies.vectors), holds);
    result.copies.values.push_back(holds);
  }
  return result;
}

Mask GangValues::reduce(const Mask& mask, GangBits bits) {
  bits &= mask.bits;
  if (bits == mask.bits) return mask;
  if (bits == 0 && !mask.mayBeEmpty) return fullMask();
  Mask result{.bits = bits, .copies = maskLayout(bits), .mayBeEmpty = mask.mayBeEmpty};
  for (const unsigned item : itemsOver(result.copies.bits)) {
    Value* merged = nullptr;
    for (const unsigned other : itemsOver(mask.copies.bits & ~bits)) {
      Value* copy = mask.copies.at(item | other);
      merged = merged == nullptr ? copy : builder_.CreateOr(merged, copy);
    }
    if (mask.copies.vectors && !result.copies.vectors) merged = builder_.CreateIsNotNull(asBits(merged));
    for (unsigned bit = 1; result.copies.vectors && bit < gang().lanes; bit *= 2) {
      if ((mask.bits & ~bits & bit) == 0) continue;
      SmallVector<int, 16> partners;
      for (unsigned lane = 0; lane < gang().lanes; ++lane) partners.push_back(static_cast<int>(lane ^ bit));
      merged = builder_.CreateOr(merged, builder_.CreateShuffleVector(merged, partners));
    }
    result.copies.values.push_back(merged);
  }
  return result;
}

Value* GangValues::onlyIf(Value* condition, function_ref<Value*()> body) {
  if (condition == builder_.getTrue()) return body();
  BasicBlock* before = builder_.GetInsertBlock();
  BasicBlock* inside = BasicBlock::Create(builder_.getContext(), "", before->getParent());
  BasicBlock* after = BasicBlock::Create(builder_.getContext(), "", before->getParent());
  builder_.CreateCondBr(condition, inside, after);
  builder_.SetInsertPoint(inside);
  Value* result = body();
  builder_.CreateBr(after);
  builder_.SetInsertPoint(after);
  if (result->getType()->isVoidTy()) return result;
  PHINode* merged = builder_.CreatePHI(result->getType(), 2);
  merged->addIncoming(result, inside);
  merged->addIncoming(PoisonValue::get(result->getType()), before);
  return merged;
}

Value* GangValues::temporary(Type* type, unsigned count) {
  BasicBlock& entry = builder_.GetInsertBlock()->getParent()->getEntryBlock();
  auto* memory = IRBuilder<>(&entry, entry.begin()).CreateAlloca(ArrayType::get(type, count));
  memory->setAlignment(std::max(memory->getAlign(), Align(kMaxTypeAlignment / 2)));
  return memory;
}

Value* GangValues::sink(Type* pointerType) {
  if (sink_ == nullptr) {
    sink_ = temporary(builder_.getInt8Ty(), kMaxTypeAlignment);
    cast<AllocaInst>(sink_)->setAlignment(Align(kMaxTypeAlignment));
  }
  return builder_.CreateAddrSpaceCast(sink_, pointerType);
}

}  // namespace lockstep
