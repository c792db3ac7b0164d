#include "compiler/passes/widen/lane_addresses.hpp"

#include <numeric>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;

Value* LaneAddresses::at(IRBuilder<>& builder, Value* index) const {
  if (base == nullptr) return builder.CreateIntToPtr(index, index->getType()->getWithNewType(pointerType));
  return builder.CreateGEP(builder.getIntNTy(8 * scale), base, index);
}

SplitPointer::SplitPointer(GangValues& values, Value* pointer, int64_t offset)
    : values_(values), pointer_(pointer), pointerOffset_(offset), root_(pointer) {
  const ShapeAnalysis& shapes = values.shapes();
  const auto differsByLane = [&](const Value* value) {
    return (shapes.dependence(value) & values.gang().laneBits()) != 0;
  };
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(64, offset);
  while (isa<GEPOperator>(root_) && differsByLane(root_)) {
    cast<GEPOperator>(root_)->collectOffset(shapes.function().getDataLayout(), 64, terms, constant);
    root_ = cast<GEPOperator>(root_)->getPointerOperand();
  }
  rootOffset_ = constant.getSExtValue();
  for (const auto& [index, scale] : terms) {
    if (!differsByLane(index)) {
      sharedTerms_.push_back({index, scale.getSExtValue()});
    } else {
      laneTerms_.push_back({isa<SExtInst>(index) ? cast<SExtInst>(index)->getOperand(0) : index, scale.getSExtValue()});
    }
  }
}

const Value* SplitPointer::onlyIndex(int64_t scale) const {
  const bool sharedRoot = (values_.shapes().dependence(root_) & values_.gang().laneBits()) == 0;
  return sharedRoot && laneTerms_.size() == 1 && laneTerms_.front().scale == scale ? laneTerms_.front().index : nullptr;
}

Value* SplitPointer::pointInObject() const {
  Value* inside = root_;
  if (getUnderlyingObject(root_) == param(values_.shapes().function(), Param::ItemMemory)) return inside;
  while (auto* step = dyn_cast<GEPOperator>(inside->stripInBoundsOffsets())) inside = step->getPointerOperand();
  const bool isShared = (values_.shapes().dependence(inside) & values_.gang().laneBits()) == 0;
  return inside == root_ || (isShared && inside->getType() == root_->getType()) ? inside : nullptr;
}

LaneAddresses SplitPointer::addresses(unsigned part) const {
  IRBuilder<>& builder = values_.builder();
  const Shape rootShape = values_.shapes().shape(root_);
  LaneAddresses result{.pointerType = root_->getType()};
  if ((rootShape.varying & values_.gang().laneBits()) != 0) {
    Type* type = values_.vectorOf(builder.getInt64Ty());
    Value* numbers = builder.CreatePtrToInt(values_.vector(pointer_, part), type);
    result.indices = builder.CreateFreeze(builder.CreateAdd(numbers, ConstantInt::getSigned(type, pointerOffset_)));
    return result;
  }

  result.base = builder.CreatePtrAdd(values_.scalar(root_, part), builder.getInt64(rootOffset_));
  for (const auto& [index, scale] : sharedTerms_) {
    Value* wide = builder.CreateSExt(values_.scalar(index, part), builder.getInt64Ty());
    result.base = builder.CreatePtrAdd(result.base, builder.CreateMul(wide, builder.getInt64(scale)));
  }
  constexpr int64_t kLargestHardwareScale = 8;
  result.scale = kLargestHardwareScale;
  for (const Term& term : laneTerms_) result.scale = std::gcd(result.scale, term.scale);
  for (const int64_t stride : rootShape.strides) result.scale = std::gcd(result.scale, stride);
  Shape rootIndex = rootShape;
  for (int64_t& stride : rootIndex.strides) stride /= result.scale;

  // With indices of 32 bits a gather takes half the instructions. Their sum may wrap, which does no harm if it is
  // counted from a point in a small object.
  const auto isNarrow = [](const Term& term) { return term.index->getType()->getIntegerBitWidth() <= 32; };
  const bool allNarrow = all_of(laneTerms_, isNarrow);
  const bool cannotWrap = allNarrow && onlyIndex(result.scale) != nullptr;
  const bool small = hasSmallObjects(values_.shapes().function(), result.pointerType->getPointerAddressSpace());
  constexpr uint64_t kNear = 1U << 29;
  Value* inside = pointInObject();
  const bool baseIsNear = inside == root_ && sharedTerms_.empty() && AbsoluteValue(rootOffset_) < kNear;
  const bool movesBase = small && allNarrow && !cannotWrap && !baseIsNear && inside != nullptr;
  result.offsetsFitWords = (small && baseIsNear) || movesBase;
  const bool narrow = cannotWrap || result.offsetsFitWords;
  IntegerType* element = builder.getIntNTy(narrow ? 32 : 64);
  Type* type = values_.vectorOf(element);
  result.indices = values_.laneOffsets(rootIndex, 0, element);
  for (const auto& [index, scale] : laneTerms_) {
    Constant* factor = ConstantInt::get(type, APInt(64, scale / result.scale).sextOrTrunc(element->getBitWidth()));
    Value* term = builder.CreateMul(builder.CreateSExtOrTrunc(values_.vector(index, part), type), factor);
    result.indices = builder.CreateAdd(term, result.indices);
  }
  if (movesBase) {
    Value* distance = builder.CreatePtrDiff(builder.getInt8Ty(), result.base, values_.scalar(inside, part));
    Value* steps = builder.CreateAShr(distance, Log2_64(result.scale));
    result.base = builder.CreatePtrAdd(values_.scalar(inside, part), builder.CreateAnd(distance, result.scale - 1));
    result.indices = builder.CreateAdd(
        result.indices, builder.CreateVectorSplat(values_.gang().lanes, builder.CreateTrunc(steps, element)));
  }
  // Inactive lanes may be poison, and some forms of access compare them with the others.
  result.indices = builder.CreateFreeze(result.indices);
  return result;
}

}  // namespace lockstep
