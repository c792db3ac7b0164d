#include "compiler/passes/widen/vector_access.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;

VectorAccess::VectorAccess(GangValues& values, const VectorMachine& machine, Description description)
    : values_(values),
      builder_(values.builder()),
      machine_(machine),
      access_(std::move(description)),
      split_(values, access_.pointer, access_.startOffset) {}

Vectors VectorAccess::emit(unsigned part, Value* mask, const Vectors& stored) {
  const Request request{split_.addresses(part), mask, stored};
  const Shape shape = values_.shapes().shape(access_.pointer);
  if (const std::optional<RecordWindows> windows = cheapWindows(shape, mask != nullptr, !stored.empty())) {
    // A long record for each lane is worth an access of its own.
    constexpr unsigned kLongRecordBytes = 32;
    const bool isShort = std::ssize(access_.fields) * fieldBytes() < kLongRecordBytes;
    if (isShort && windows->size() >= values_.gang().lanes && windows->size() > 2 * access_.fields.size())
      slowdown_ = Slowdown::StridedAccess;
    const auto start = [&](unsigned segment) {
      if ((shape.varying & values_.gang().laneBits()) != 0) return request.addresses.lane(builder_, segment);
      return builder_.CreatePtrAdd(values_.scalar(access_.pointer, part), builder_.getInt64(access_.startOffset));
    };
    return transfer(*windows, start, request);
  }
  if (machine_.hasPermutes && fieldBytes() == 4 && access_.fields.size() == 1) {
    if (swapsLanes()) return withLanesSwapped(request);
    if (stored.empty() && smallTableLength() != 0) return fromSmallTable(request);
  }
  const std::optional<RecordWindows> likely = cheapWindows(access_.likelyShape, mask != nullptr, !stored.empty());
  const auto isWhole = [&](int64_t stride) { return stride % request.addresses.scale == 0; };
  const bool pays =
      likely && 2 * likely->size() <= values_.gang().lanes && all_of(access_.likelyShape.strides, isWhole);
  if (!pays) slowdown_ = stored.empty() ? Slowdown::Gather : Slowdown::Scatter;
  return pays ? ifLikelyShapeHolds(*likely, request) : anywhere(request);
}

RecordWindows VectorAccess::windowsFor(const Shape& shape, bool writes) const {
  RecordLayout layout{.fields = access_.fields, .element = access_.fieldType, .alignment = access_.alignment};
  for (unsigned lane = 0; lane < values_.gang().lanes; ++lane) {
    layout.lanes.push_back({.segment = lane & shape.varying, .offset = shape.offset(lane) / fieldBytes()});
  }
  return {std::move(layout), machine_, writes};
}

std::optional<RecordWindows> VectorAccess::cheapWindows(const Shape& shape, bool masked, bool writes) const {
  const GangBits laneBits = values_.gang().laneBits();
  const auto isWhole = [&](unsigned lane) { return shape.offset(lane) % fieldBytes() == 0; };
  if ((laneBits & ~shape.varying) == 0 || !all_of(itemsOver(laneBits), isWhole)) return std::nullopt;
  RecordWindows windows = windowsFor(shape, writes);
  if (!masked) return windows;
  // Each window needs a mask of its own, which cannot speak for two lanes that may differ.
  const bool overlaps = windows.elementCount() < access_.fields.size() << std::popcount(access_.bits & laneBits);
  if (overlaps || windows.size() > access_.fields.size() + 3) return std::nullopt;
  return windows;
}

Vectors VectorAccess::either(Value* condition, Form likely, Form unlikely) {
  Function* function = builder_.GetInsertBlock()->getParent();
  const auto newBlock = [&] { return BasicBlock::Create(builder_.getContext(), "", function); };
  const std::array<std::pair<BasicBlock*, Form>, 2> sides{{{newBlock(), likely}, {newBlock(), unlikely}}};
  BasicBlock* join = newBlock();
  builder_.CreateCondBr(condition, sides[0].first, sides[1].first,
                        MDBuilder(builder_.getContext()).createLikelyBranchWeights());
  Vectors merged;
  for (const auto& [block, form] : sides) {
    builder_.SetInsertPoint(block);
    const Vectors fields = form();
    for (const auto [index, field] : enumerate(fields)) {
      if (index == merged.size()) merged.push_back(PHINode::Create(field->getType(), 2, "", join));
      cast<PHINode>(merged[index])->addIncoming(field, builder_.GetInsertBlock());
    }
    builder_.CreateBr(join);
  }
  builder_.SetInsertPoint(join);
  return merged;
}

Vectors VectorAccess::transfer(const RecordWindows& windows, RecordWindows::SegmentStart start,
                               const Request& request) {
  if (request.mask != nullptr && fieldBytes() < machine_.smallestMaskedElement) {
    const Request unmasked{request.addresses, nullptr, request.stored};
    return either(
        builder_.CreateAndReduce(request.mask), [&] { return transfer(windows, start, unmasked); },
        [&] { return laneByLane(request); });
  }
  if (request.stored.empty()) return windows.load(builder_, start, request.mask);
  windows.store(builder_, start, Vectors(request.stored), request.mask);
  return {};
}

Vectors VectorAccess::ifLikelyShapeHolds(const RecordWindows& windows, const Request& request) {
  const LaneAddresses& addresses = request.addresses;
  Shape inIndices = access_.likelyShape;
  for (int64_t& stride : inIndices.strides) stride /= addresses.scale;
  SmallVector<int, 16> firstOfSegment;
  for (unsigned lane = 0; lane < values_.gang().lanes; ++lane) firstOfSegment.push_back(lane & inIndices.varying);
  Value* expected =
      builder_.CreateAdd(builder_.CreateShuffleVector(addresses.indices, firstOfSegment),
                         values_.laneOffsets(inIndices, 0, addresses.indices->getType()->getScalarType()));
  Value* differs = builder_.CreateICmpNE(addresses.indices, expected);
  if (request.mask != nullptr) differs = builder_.CreateAnd(differs, request.mask);
  const auto start = [&](unsigned segment) { return addresses.lane(builder_, segment); };
  return either(
      builder_.CreateIsNull(values_.asBits(differs)), [&] { return transfer(windows, start, request); },
      [&] { return anywhere(request); });
}

/// Whether the index is `t ^ u`, where the lanes count `t` up from a multiple of their number and share `u`.
bool VectorAccess::swapsLanes() const {
  const auto* index = dyn_cast_or_null<BinaryOperator>(split_.onlyIndex(fieldBytes()));
  if (index == nullptr || index->getOpcode() != Instruction::Xor) return false;
  const Gang& gang = values_.gang();
  const auto countsLanes = [&](const Value* value) {
    const Shape shape = values_.shapes().shape(value).madeVarying(gang.partBits());
    return shape.strides == Shape::counting(gang.laneBits()).strides && shape.staysWithin(std::countr_zero(gang.lanes));
  };
  const auto isShared = [&](const Value* value) { return (values_.shapes().dependence(value) & gang.laneBits()) == 0; };
  return any_of(index->operand_values(), countsLanes) && any_of(index->operand_values(), isShared);
}

/// Such a permutation is its own inverse, so it also takes the mask and the stored values into memory order.
Vectors VectorAccess::withLanesSwapped(const Request& request) {
  const GangBits laneBits = values_.gang().laneBits();
  Type* words = values_.vectorOf(builder_.getInt32Ty());
  Value* partners = builder_.CreateTrunc(request.addresses.indices, words);
  const auto swapped = [&](Value* vector) { return permuteLanes(builder_, vector, partners); };

  Value* first = builder_.CreateExtractElement(request.addresses.indices, uint64_t{0});
  first = builder_.CreateAnd(first, ConstantInt::getSigned(first->getType(), ~int64_t{laneBits}));
  const Shape contiguous = Shape::counting(laneBits);
  Request inOrder{request.addresses};
  inOrder.addresses.indices = builder_.CreateAdd(builder_.CreateVectorSplat(values_.gang().lanes, first),
                                                 values_.laneOffsets(contiguous, 0, first->getType()));
  if (request.mask != nullptr) inOrder.mask = builder_.CreateIsNeg(swapped(builder_.CreateSExt(request.mask, words)));
  const Vectors stored = map_to_vector<16>(request.stored, swapped);
  inOrder.stored = stored;
  const auto start = [&](unsigned) { return request.addresses.at(builder_, first); };
  const Vectors loaded = transfer(windowsFor(contiguous.times(fieldBytes()), !stored.empty()), start, inOrder);
  return map_to_vector<16>(loaded, swapped);
}

/// The number of 32-bit words in the constant that is read, if they fit in one vector.
unsigned VectorAccess::smallTableLength() const {
  const auto* table = dyn_cast<GlobalVariable>(split_.root());
  if (table == nullptr || access_.alignment < fieldBytes()) return 0;
  const auto bytes = static_cast<int64_t>(table->getDataLayout().getTypeAllocSize(table->getValueType()));
  return bytes % fieldBytes() == 0 && bytes <= values_.gang().lanes * fieldBytes() ? bytes / fieldBytes() : 0;
}

Vectors VectorAccess::fromSmallTable(const Request& request) {
  const LaneAddresses& addresses = request.addresses;
  Value* table = split_.root();
  Value* whole =
      builder_.CreateAlignedLoad(FixedVectorType::get(access_.fieldType, smallTableLength()), table, Align());
  Type* words = values_.vectorOf(builder_.getInt32Ty());
  Value* start = builder_.CreatePtrDiff(builder_.getInt8Ty(), addresses.base, table);
  Value* bytes = builder_.CreateAdd(
      builder_.CreateMul(builder_.CreateTrunc(addresses.indices, words), ConstantInt::get(words, addresses.scale)),
      builder_.CreateVectorSplat(values_.gang().lanes, builder_.CreateTrunc(start, builder_.getInt32Ty())));
  return {permuteLanes(builder_, sliceVector(builder_, whole, 0, values_.gang().lanes), builder_.CreateLShr(bytes, 2))};
}

Vectors VectorAccess::anywhere(const Request& request) {
  if (!machine_.hasGathers || access_.fields.size() > 1) return laneByLane(request);
  if (fieldBytes() < 4) {
    const bool inOneWord =
        request.stored.empty() && access_.alignment >= fieldBytes() && request.addresses.base != nullptr;
    return inOneWord ? Vectors{gatherWithinWords(request)} : laneByLane(request);
  }
  Value* pointers = request.addresses.all(builder_);
  if (request.stored.empty()) {
    return {
        builder_.CreateMaskedGather(values_.vectorOf(access_.fieldType), pointers, access_.alignment, request.mask)};
  }
  builder_.CreateMaskedScatter(request.stored.front(), pointers, access_.alignment, request.mask);
  return {};
}

/// Gathers the aligned words that hold the bytes or shorts. Such a word never reaches into another page.
Value* VectorAccess::gatherWithinWords(const Request& request) {
  const LaneAddresses& addresses = request.addresses;
  Type* type = addresses.offsetsFitWords ? addresses.indices->getType() : values_.vectorOf(builder_.getInt64Ty());
  Value* skew = builder_.CreateAnd(builder_.CreatePtrToInt(addresses.base, builder_.getInt64Ty()), 3);
  Value* bytes = builder_.CreateAdd(
      builder_.CreateMul(builder_.CreateSExt(addresses.indices, type), ConstantInt::get(type, addresses.scale)),
      builder_.CreateVectorSplat(values_.gang().lanes, builder_.CreateTrunc(skew, type->getScalarType())));
  const LaneAddresses aligned{builder_.CreatePtrAdd(addresses.base, builder_.CreateNeg(skew)),
                              builder_.CreateAShr(bytes, 2), 4};
  Type* words = values_.vectorOf(builder_.getInt32Ty());
  Value* gathered = builder_.CreateMaskedGather(words, aligned.all(builder_), Align(4), request.mask);
  Value* shifts = builder_.CreateShl(builder_.CreateAnd(builder_.CreateTrunc(bytes, words), 3), 3);
  return builder_.CreateTrunc(builder_.CreateLShr(gathered, shifts), values_.vectorOf(access_.fieldType));
}

Vectors VectorAccess::laneByLane(const Request& request) {
  const LaneAddresses& addresses = request.addresses;
  Value* redirected = nullptr;
  if (request.mask != nullptr) {
    Value* sinks = builder_.CreateVectorSplat(values_.gang().lanes, values_.sink(addresses.pointerType));
    redirected = builder_.CreateSelect(request.mask, addresses.all(builder_), sinks);
  }
  const auto start = [&](unsigned lane) {
    return redirected == nullptr ? addresses.lane(builder_, lane) : builder_.CreateExtractElement(redirected, lane);
  };
  const RecordWindows windows = windowsFor(Shape::varyingOver(values_.gang().laneBits()), !request.stored.empty());
  return transfer(windows, start, {addresses, nullptr, request.stored});
}

}  // namespace lockstep
