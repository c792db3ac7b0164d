#include "compiler/analysis/access_groups.hpp"

#include <map>

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {
namespace {

using namespace llvm;

constexpr unsigned kMaxRecordElements = 16;
/// Bounds the search for neighbours, and how long a loaded value has to be kept.
constexpr unsigned kMaxAccessesBetween = 256;

/// A pointer as a sum of multiples of values plus a constant. Pointers with equal terms are a known distance apart.
struct LinearAddress {
  std::map<const Value*, int64_t> terms;
  int64_t offset = 0;

  explicit LinearAddress(const Value* pointer, const DataLayout& layout) {
    while (const auto* step = dyn_cast<GEPOperator>(pointer)) {
      SmallMapVector<Value*, APInt, 4> indices;
      APInt constant(64, 0);
      if (!step->collectOffset(layout, 64, indices, constant)) break;
      offset += constant.getSExtValue();
      for (const auto& [index, scale] : indices) add(index, scale.getSExtValue(), Wrapping::Harmless, 0);
      pointer = step->getPointerOperand();
    }
    terms[pointer] = 1;
  }

 private:
  enum class Wrapping : uint8_t { Harmless, NeedsFlag };

  void add(const Value* value, int64_t scale, Wrapping wrapping, unsigned depth) {
    using namespace PatternMatch;
    constexpr unsigned kMaxDepth = 8;
    const auto addPart = [&](const Value* part, uint64_t factor) {
      add(part, static_cast<int64_t>(scale * factor), wrapping, depth + 1);
    };
    const auto* overflowing = dyn_cast<OverflowingBinaryOperator>(value);
    const bool mayWrap = overflowing != nullptr && wrapping == Wrapping::NeedsFlag && !overflowing->hasNoSignedWrap();
    const Value* left = nullptr;
    const Value* right = nullptr;
    const APInt* constant = nullptr;
    if (match(value, m_APInt(constant))) {
      offset += static_cast<int64_t>(static_cast<uint64_t>(scale) * constant->getSExtValue());
    } else if (mayWrap || depth == kMaxDepth) {
      terms[value] += scale;
    } else if (match(value, m_AddLike(m_Value(left), m_Value(right)))) {
      addPart(left, 1);
      addPart(right, 1);
    } else if (match(value, m_Mul(m_Value(left), m_APInt(constant)))) {
      addPart(left, constant->getSExtValue());
    } else if (match(value, m_Shl(m_Value(left), m_APInt(constant))) && constant->ult(32)) {
      addPart(left, uint64_t{1} << constant->getZExtValue());
    } else if (match(value, m_SExt(m_Value(left)))) {
      const MDNode* index = cast<Instruction>(value)->getMetadata(kIndexMetadata);
      const bool small = index != nullptr && index->getNumOperands() > 0;
      add(left, scale, small ? Wrapping::Harmless : Wrapping::NeedsFlag, depth + 1);
    } else {
      terms[value] += scale;
    }
  }
};

struct Access {
  Instruction* instruction = nullptr;
  unsigned family = 0;  ///< accesses of one family differ only in `offset`
  int64_t offset = 0;
  unsigned bytes = 0;  ///< zero for an instruction that may touch anything
  const Value* object = nullptr;
  bool writes = false;
  bool grouped = false;
  size_t position = 0;  ///< in the block, of where it is done
};

bool conflict(const Access& first, const Access& second) {
  if (!first.writes && !second.writes) return false;
  if (first.bytes == 0 || second.bytes == 0) return true;
  if (first.family == second.family) {
    return first.offset < second.offset + second.bytes && second.offset < first.offset + first.bytes;
  }
  const auto isArgument = [](const Access& access) { return isa<Argument>(access.object); };
  const bool oneIsPrivateToItsName = isIdentifiedObject(first.object) || isIdentifiedObject(second.object);
  const bool distinct = isArgument(first) && isArgument(second) && oneIsPrivateToItsName;
  return first.object == second.object || !(distinct || isa<Constant>(first.object) || isa<Constant>(second.object));
}

std::vector<Access> accessesOf(BasicBlock& block) {
  const DataLayout& layout = block.getDataLayout();
  std::map<std::map<const Value*, int64_t>, unsigned> families;
  std::vector<Access> accesses;
  for (Instruction& instruction : block) {
    if (!instruction.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&instruction)) continue;
    Access& access = accesses.emplace_back(Access{.instruction = &instruction, .writes = !isa<LoadInst>(instruction)});
    access.position = accesses.size();
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    if (pointer == nullptr || instruction.isAtomic()) {
      access.writes = true;
      continue;
    }
    const LinearAddress address(pointer, layout);
    access.family = families.try_emplace(address.terms, families.size()).first->second;
    access.offset = address.offset;
    access.bytes = layout.getTypeStoreSize(getLoadStoreType(&instruction));
    access.object = getUnderlyingObject(pointer);
  }
  return accesses;
}

/// Grows a group from `accesses[first]`, in the direction in which its members can move: `accesses` is in program
/// order for loads and reversed for stores.
AccessGroup groupFrom(MutableArrayRef<Access*> accesses, size_t first, unsigned maxBytes) {
  const Access& anchor = *accesses[first];
  std::map<int64_t, Access*> candidates;
  const size_t end = maxBytes > anchor.bytes ? std::min(accesses.size(), first + kMaxAccessesBetween) : first + 1;
  for (size_t index = first; index < end; ++index) {
    Access& access = *accesses[index];
    const bool alike = access.family == anchor.family && access.bytes == anchor.bytes && access.writes == anchor.writes;
    if (access.grouped || !alike || (access.offset - anchor.offset) % anchor.bytes != 0) continue;
    if (std::abs(access.offset - anchor.offset) >= maxBytes || !fitsInLane(*getLoadStoreType(access.instruction))) {
      continue;
    }
    const auto blocks = [&](const Access* between) { return conflict(*between, access); };
    if (none_of(accesses.slice(first, index - first), blocks)) candidates.emplace(access.offset, &access);
  }

  AccessGroup group{.elementBytes = anchor.bytes};
  const int64_t start = candidates.begin()->first;
  for (const auto& [offset, access] : candidates) {
    if (offset + anchor.bytes - start > maxBytes) break;
    group.members.push_back({access->instruction, static_cast<unsigned>((offset - start) / anchor.bytes)});
    if (access == &anchor) group.anchor = group.members.back();
    access->grouped = true;
    access->position = anchor.position;
  }
  return group;
}

}  // namespace

bool fitsInLane(const Type& type) {
  const bool isInteger = type.isIntegerTy(8) || type.isIntegerTy(16) || type.isIntegerTy(32) || type.isIntegerTy(64);
  return isInteger || type.isHalfTy() || type.isFloatTy() || type.isDoubleTy() || type.isPointerTy();
}

std::optional<int64_t> laneStride(const Shape& address, const Gang& gang) {
  const GangBits lanesOfRow = address.dependence() & gang.laneBits() & ~address.varying;
  if (lanesOfRow == 0) return std::nullopt;
  return address.strides[std::countr_zero(lanesOfRow)];
}

AccessGroups::AccessGroups(const ShapeAnalysis& shapes) {
  for (BasicBlock* block : shapes.flow().blocks()) {
    std::vector<Access> accesses = accessesOf(*block);
    SmallVector<Access*> order(make_pointer_range(accesses));
    for (const bool writes : {false, true}) {
      for (const auto [index, access] : enumerate(order)) {
        if (access->grouped || access->bytes == 0 || access->writes != writes) continue;
        const Shape address = shapes.shape(getLoadStorePointerOperand(access->instruction));
        if ((address.dependence() & shapes.gang().laneBits()) == 0) continue;
        if (!fitsInLane(*getLoadStoreType(access->instruction))) continue;
        // A record ends where the next lane's begins, or contiguous accesses would be shuffled needlessly.
        const uint64_t stride = AbsoluteValue(laneStride(address, shapes.gang()).value_or(INT_MAX));
        const uint64_t maxBytes = std::clamp<uint64_t>(stride, access->bytes, kMaxRecordElements * access->bytes);
        const AccessGroup& group = groups_.emplace_back(groupFrom(order, index, maxBytes - maxBytes % access->bytes));
        for (const AccessGroup::Member& member : group.members) groupOf_[member.access] = &group;
      }
      // A store must not pass the place that a load has moved up to.
      sort(order, [](const Access* left, const Access* right) { return left->position > right->position; });
    }
  }
}

}  // namespace lockstep
