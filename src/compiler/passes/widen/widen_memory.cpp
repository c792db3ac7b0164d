#include "compiler/passes/widen/widen_memory.hpp"

#include <set>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/loop_steps.hpp"
#include "compiler/passes/widen/vector_access.hpp"

namespace lockstep {

using namespace llvm;

namespace {

Value* storedValue(Instruction& access) {
  auto* store = dyn_cast<StoreInst>(&access);
  return store == nullptr ? nullptr : store->getValueOperand();
}

/// How a group's members map to the fields that are moved. Bytes and shorts that fill a wider integer travel as one.
class FieldPacking {
 public:
  explicit FieldPacking(const AccessGroup& group) : group_(group) {
    const bool complete = group.members.size() == group.elementCount();
    const bool mayPack = complete || isa<LoadInst>(group.anchor.access);
    const unsigned recordBytes = group.elementCount() * group.elementBytes;
    for (const unsigned bytes : {2U, 4U}) {
      if (mayPack && bytes > group.elementBytes && recordBytes % bytes == 0) perField_ = bytes / group.elementBytes;
    }
    Type* own = getLoadStoreType(group.anchor.access);
    const bool keepsType = perField_ == 1 && !own->isPointerTy() && !own->isHalfTy();
    field_ = keepsType ? own : IntegerType::get(own->getContext(), 8 * perField_ * group.elementBytes);
    for (const AccessGroup::Member& member : group.members) {
      if (!is_contained(fields_, member.element / perField_)) fields_.push_back(member.element / perField_);
    }
  }

  [[nodiscard]] Type* fieldType() const { return field_; }
  [[nodiscard]] const SmallVector<unsigned, 16>& fields() const { return fields_; }

  Value* unpack(GangValues& values, const Vectors& fields, const AccessGroup::Member& member) const {
    IRBuilder<>& builder = values.builder();
    Value* field = fields[indexOf(member)];
    if (perField_ > 1) {
      field = builder.CreateTrunc(builder.CreateLShr(field, shiftOf(member)), elementVector(values));
    }
    return reinterpret(builder, field, values.vectorOf(member.access->getType()));
  }

  Vectors pack(GangValues& values, unsigned part) const {
    IRBuilder<>& builder = values.builder();
    Vectors fields(fields_.size());
    for (const AccessGroup::Member& member : group_.members) {
      Value* value = values.vector(storedValue(*member.access), part);
      Value*& field = fields[indexOf(member)];
      if (perField_ == 1) {
        field = reinterpret(builder, value, values.vectorOf(field_));
        continue;
      }
      // Frozen, because one undefined component must not take its neighbours with it.
      value = builder.CreateFreeze(builder.CreateBitCast(value, elementVector(values)));
      value = builder.CreateShl(builder.CreateZExt(value, values.vectorOf(field_)), shiftOf(member));
      field = field == nullptr ? value : builder.CreateOr(field, value);
    }
    return fields;
  }

 private:
  static Value* reinterpret(IRBuilder<>& builder, Value* value, Type* type) {
    if (value->getType()->isPtrOrPtrVectorTy() || type->isPtrOrPtrVectorTy()) {
      value = builder.CreateBitOrPointerCast(value, type->getWithNewType(builder.getInt64Ty()));
    }
    return builder.CreateBitOrPointerCast(value, type);
  }
  Type* elementVector(GangValues& values) const {
    return values.vectorOf(values.builder().getIntNTy(8 * group_.elementBytes));
  }
  [[nodiscard]] size_t indexOf(const AccessGroup::Member& member) const {
    return find(fields_, member.element / perField_) - fields_.begin();
  }
  [[nodiscard]] unsigned shiftOf(const AccessGroup::Member& member) const {
    return member.element % perField_ * group_.elementBytes * 8;
  }

  const AccessGroup& group_;
  unsigned perField_ = 1;
  Type* field_ = nullptr;
  SmallVector<unsigned, 16> fields_;
};

}  // namespace

void MemoryWidener::widen(Instruction& access, const Mask& mask) {
  const AccessGroup* group = groups_.groupOf(access);
  if (group == nullptr) {
    widenItemwise(access, mask);
  } else if (group->anchor.access == &access) {
    widenGroup(*group, mask);
  }
}

/// A grid-stride loop, or a walk down the columns of a large matrix, leaves the page in each iteration, and the
/// hardware's prefetchers do not follow.
void MemoryWidener::prefetchLaterIteration(Instruction& load) {
  constexpr int64_t kShortestStep = 4096;
  constexpr int64_t kLineBytes = 64;
  constexpr int64_t kLinesAhead = 32;
  const ShapeAnalysis& shapes = values_.shapes();
  Value* pointer = getLoadStorePointerOperand(&load);
  const Shape shape = shapes.shape(pointer);
  const Loop* loop = shapes.loops().getLoopFor(load.getParent());
  if (loop == nullptr || shape.varying != 0 || pointer->getType()->getPointerAddressSpace() != kGlobalSpace) return;
  const int64_t step = stepPerIteration(pointer, *loop).value_or(0);
  if (std::abs(step) <= kShortestStep) return;
  std::set<int64_t> lines;
  for (const unsigned item : itemsOver(shape.affineBits())) lines.insert(shape.offset(item) & -kLineBytes);
  if (std::ssize(lines) > kLinesAhead) return;
  const int64_t iterations = std::clamp<int64_t>(kLinesAhead / std::ssize(lines), 2, 4);
  IRBuilder<>& builder = values_.builder();
  for (const int64_t line : lines) {
    Value* later = builder.CreatePtrAdd(values_.scalar(pointer, 0), builder.getInt64((iterations * step) + line));
    builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::prefetch,
                            {later, builder.getInt32(0), builder.getInt32(3), builder.getInt32(1)});
  }
}

/// One scalar access for each address. Where a branch is dear, inactive items use the sink.
void MemoryWidener::widenItemwise(Instruction& access, const Mask& mask) {
  IRBuilder<>& builder = values_.builder();
  Value* pointer = getLoadStorePointerOperand(&access);
  Value* stored = storedValue(access);
  const Align alignment = getLoadStoreAlignment(&access);
  const GangBits laneBits = values_.gang().laneBits();
  const GangBits addressBits = values_.shapes().dependence(pointer);
  const GangBits valueBits = stored == nullptr ? 0 : values_.shapes().dependence(stored);
  // Of the lanes that write different values to one address, one is enough.
  const bool picksLane = (valueBits & laneBits) != 0 && (addressBits & laneBits) == 0 && fitsInLane(*stored->getType());
  const GangBits bits = (addressBits | valueBits) & ~(picksLane ? laneBits : 0);
  const Mask wanted = values_.reduce(mask, bits);

  if ((addressBits & laneBits) != 0) values_.noteSlow(Slowdown::LaneByLaneAccess, access);
  Copies loaded{.bits = bits};
  for (const unsigned item : itemsOver(bits)) {
    Value* address = values_.scalar(pointer, item);
    Value* active = values_.active(wanted, item, false);
    if (!wanted.isFull() && !machine_.predicatesBranches) {
      address =
          builder.CreateSelect(std::exchange(active, builder.getTrue()), address, values_.sink(address->getType()));
    }
    Value* value = stored == nullptr || picksLane ? nullptr : values_.scalar(stored, item);
    if (picksLane) {
      Value* lanes = values_.asBits(values_.active(values_.reduce(mask, bits | laneBits), item, true));
      Value* lane = builder.CreateBinaryIntrinsic(Intrinsic::cttz, lanes, builder.getFalse());
      value = builder.CreateExtractElement(values_.vector(stored, item), builder.CreateAnd(lane, laneBits));
    }
    loaded.values.push_back(values_.onlyIf(active, [&]() -> Value* {
      if (stored == nullptr) return builder.CreateAlignedLoad(access.getType(), address, alignment);
      return builder.CreateAlignedStore(value, address, alignment);
    }));
  }
  if (stored == nullptr) values_.define(access, std::move(loaded));
}

void MemoryWidener::widenGroup(const AccessGroup& group, const Mask& mask) {
  Instruction& anchor = *group.anchor.access;
  Value* pointer = getLoadStorePointerOperand(&anchor);
  const bool writes = isa<StoreInst>(anchor);
  const FieldPacking packing(group);
  VectorAccess::Description description{.pointer = pointer,
                                        .startOffset = -static_cast<int64_t>(group.anchor.element * group.elementBytes),
                                        .likelyShape = guesses_.shape(pointer),
                                        .fieldType = packing.fieldType(),
                                        .fields = packing.fields(),
                                        .alignment = Align(group.elementBytes),
                                        .bits = values_.shapes().dependence(pointer)};
  for (const AccessGroup::Member& member : group.members) {
    description.alignment = std::min(description.alignment, getLoadStoreAlignment(member.access));
    if (writes) description.bits |= values_.shapes().dependence(storedValue(*member.access));
  }
  const Mask wanted = values_.reduce(mask, description.bits);
  const GangBits partBits = description.bits & values_.gang().partBits();
  VectorAccess access(values_, machine_, std::move(description));

  SmallVector<Vectors, 4> parts;
  for (const unsigned part : itemsOver(partBits)) {
    Value* lanes = wanted.isFull() ? nullptr : values_.active(wanted, part, true);
    parts.push_back(access.emit(part, lanes, writes ? packing.pack(values_, part) : Vectors{}));
  }
  if (const std::optional<Slowdown> slowdown = access.slowdown()) values_.noteSlow(*slowdown, anchor);
  if (writes) return;
  prefetchLaterIteration(anchor);
  for (const AccessGroup::Member& member : group.members) {
    values_.define(*member.access, [&](unsigned item, bool asVector) {
      Value* lanes = packing.unpack(values_, parts[rankOver(partBits, item)], member);
      return asVector ? lanes : values_.builder().CreateExtractElement(lanes, uint64_t{0});
    });
  }
}

}  // namespace lockstep
