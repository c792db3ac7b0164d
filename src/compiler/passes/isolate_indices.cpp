#include "compiler/passes/isolate_indices.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;
using namespace PatternMatch;

namespace {

/// The low bits of the result follow from the low bits of the operands.
bool isLinear(const Value* value) {
  return match(value, m_AddLike(m_Value(), m_Value())) || match(value, m_Sub(m_Value(), m_Value())) ||
         match(value, m_Mul(m_Value(), m_Value())) ||
         match(value, m_Shl(m_Value(), m_SpecificInt_ICMP(ICmpInst::ICMP_ULT, APInt(64, 32))));
}

bool isSignExtension(const Value* value) {
  return match(value, m_SExtLike(m_Value())) && cast<CastInst>(value)->getSrcTy()->isIntegerTy(32);
}

/// Without `inbounds` an index may be one term of a sum that InstCombine took apart. It then needs all its bits if
/// another term can bring it back into the object from far outside.
bool standsAlone(const GetElementPtrInst& address, const Value& index) {
  const auto mayBringBack = [&](const Value* neighbour) {
    constexpr int64_t kNear = 1 << 16;
    const auto* step = dyn_cast<GetElementPtrInst>(neighbour);
    return step != nullptr && !step->isInBounds() && any_of(step->indices(), [&](const Value* term) {
             const auto* constant = dyn_cast<ConstantInt>(term);
             if (constant != nullptr) return constant->getValue().abs().ugt(kNear);
             return !isa<ZExtInst>(&index) || !isKnownNonNegative(term, address.getDataLayout());
           });
  };
  if (address.isInBounds()) return true;
  return isa<ZExtInst, AShrOperator>(&index) && !mayBringBack(address.getPointerOperand()) &&
         none_of(address.users(), mayBringBack);
}

class IndexIsolator {
 public:
  Value* isolate(Value* index, bool small, bool standsAlone) {
    if (!hidesExtension(index, 0) || !small || !standsAlone) return marked(index, small, 0);
    Value*& extended = extended_[index];
    if (extended == nullptr) {
      Value* low = narrowed(index);
      extended = mark(after(isa<Constant>(low) ? index : low).CreateSExt(low, index->getType()), true);
    }
    return extended;
  }

 private:
  static constexpr unsigned kMaxDepth = 8;

  /// Copies stand next to their originals, and so stay out of the loops that those were hoisted from.
  static IRBuilder<> after(Value* value) {
    if (auto* argument = dyn_cast<Argument>(value)) return IRBuilder<>(&argument->getParent()->getEntryBlock().front());
    return IRBuilder<>(&**cast<Instruction>(value)->getInsertionPointAfterDef());
  }

  static Value* mark(Value* extension, bool small) {
    if (auto* instruction = dyn_cast<Instruction>(extension)) {
      LLVMContext& context = instruction->getContext();
      instruction->setMetadata(
          kIndexMetadata, small ? MDNode::get(context, MDString::get(context, "small")) : MDNode::get(context, {}));
    }
    return extension;
  }

  /// InstCombine's spelling of `sext(trunc(x)) << n`.
  static bool isShiftPair(Value* value) {
    const APInt* amount = nullptr;
    return match(value, m_Exact(m_AShr(m_Value(), m_APInt(amount)))) && amount->ule(32) && amount->uge(24);
  }

  static bool hidesExtension(Value* value, unsigned depth) {
    if (isa<ZExtInst>(value)) return !isSignExtension(value) && cast<ZExtInst>(value)->getSrcTy()->isIntegerTy(32);
    const APInt* mask = nullptr;
    if (isShiftPair(value) || (match(value, m_And(m_Value(), m_APInt(mask))) && mask->getActiveBits() >= 31))
      return true;
    const auto hides = [&](Value* operand) { return hidesExtension(operand, depth + 1); };
    return depth < kMaxDepth && isLinear(value) && any_of(cast<Instruction>(value)->operand_values(), hides);
  }

  Value* marked(Value* value, bool small, unsigned depth) {
    if (Value* known = marked_[small].lookup(value)) return known;
    Value* result = value;
    if (isSignExtension(value)) {
      result = mark(after(value).CreateSExt(cast<CastInst>(value)->getOperand(0), value->getType()), small);
    } else if (depth < kMaxDepth && isLinear(value)) {
      auto* operation = cast<Instruction>(value);
      const std::array operands{marked(operation->getOperand(0), small, depth + 1),
                                marked(operation->getOperand(1), small, depth + 1)};
      if (!equal(operands, operation->operand_values())) {
        Instruction* copy = after(value).Insert(operation->clone());
        for (const auto [index, operand] : enumerate(operands)) copy->setOperand(index, operand);
        result = copy;
      }
    }
    return marked_[small][value] = result;
  }

  /// Bits `shift` to `shift + 31` of a value, if it is linear in values whose lower bits are zero; otherwise null.
  Value* bitsFrom(Value* value, unsigned shift, IRBuilder<>& builder) {
    const APInt* constant = nullptr;
    Value* left = nullptr;
    Value* right = nullptr;
    if (match(value, m_APInt(constant)) && constant->countr_zero() >= shift)
      return builder.getInt(constant->lshr(shift).trunc(32));
    if (match(value, m_Shl(m_Value(left), m_APInt(constant))) && constant->uge(shift) && constant->ult(shift + 32)) {
      return builder.CreateShl(narrowed(left), constant->getZExtValue() - shift);
    }
    if (match(value, m_Mul(m_Value(left), m_APInt(constant))) && constant->countr_zero() >= shift) {
      return builder.CreateMul(narrowed(left), builder.getInt(constant->lshr(shift).trunc(32)));
    }
    if (!match(value, m_AddLike(m_Value(left), m_Value(right)))) return nullptr;
    left = bitsFrom(left, shift, builder);
    right = bitsFrom(right, shift, builder);
    return left == nullptr || right == nullptr ? nullptr : builder.CreateAdd(left, right);
  }

  /// The low 32 bits.
  Value* narrowed(Value* value) {
    Type* type = Type::getInt32Ty(value->getContext());
    if (auto* constant = dyn_cast<Constant>(value)) return ConstantExpr::getTrunc(constant, type);
    if (Value* known = narrowed_.lookup(value)) return known;
    IRBuilder<> builder = after(value);
    auto* operation = dyn_cast<Instruction>(value);
    Value* result = nullptr;
    if (isa<SExtInst, ZExtInst>(value) && cast<CastInst>(value)->getSrcTy() == type) {
      result = operation->getOperand(0);
    } else if (isShiftPair(value)) {
      result = bitsFrom(operation->getOperand(0), cast<ConstantInt>(operation->getOperand(1))->getZExtValue(), builder);
    } else if (isLinear(value) || match(value, m_And(m_Value(), m_Value()))) {
      const auto opcode =
          operation->getOpcode() == Instruction::Or ? Instruction::Add : cast<BinaryOperator>(value)->getOpcode();
      Value* left = narrowed(operation->getOperand(0));
      Value* right = narrowed(operation->getOperand(1));
      result =
          opcode == Instruction::And && match(right, m_AllOnes()) ? left : builder.CreateBinOp(opcode, left, right);
    }
    return narrowed_[value] = result != nullptr ? result : builder.CreateTrunc(value, type);
  }

  std::array<DenseMap<Value*, Value*>, 2> marked_;
  DenseMap<Value*, Value*> narrowed_;
  DenseMap<Value*, Value*> extended_;
};

}  // namespace

void isolateIndices(Function& item) {
  SmallVector<GetElementPtrInst*> addresses;
  for (Instruction& instruction : instructions(item)) {
    if (auto* address = dyn_cast<GetElementPtrInst>(&instruction)) addresses.push_back(address);
  }
  IndexIsolator isolator;
  SmallVector<WeakTrackingVH> replaced;
  for (GetElementPtrInst* address : addresses) {
    const bool small = hasSmallObjects(item, address->getAddressSpace());
    for (Use& index : address->indices()) {
      if (!index->getType()->isIntegerTy(64) || !isa<Instruction>(index)) continue;
      replaced.emplace_back(index);
      index.set(isolator.isolate(index, small, standsAlone(*address, *index)));
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

}  // namespace lockstep
