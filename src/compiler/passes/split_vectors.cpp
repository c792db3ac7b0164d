#include "compiler/passes/split_vectors.hpp"

#include <cmath>

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/frontend/executable.hpp"

namespace lockstep {

using namespace llvm;

namespace {

unsigned componentsOf(const Type* type) {
  return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 1;
}

/// A bit cast between types with different numbers of components, as shifts.
Value* recut(IRBuilder<>& builder, Value* source, Type* type) {
  const unsigned fromBits = source->getType()->getScalarSizeInBits();
  const unsigned toBits = type->getScalarSizeInBits();
  IntegerType* wide = builder.getIntNTy(std::max(fromBits, toBits));
  Value* result = PoisonValue::get(type);
  for (unsigned index = 0; index < componentsOf(type); ++index) {
    Value* bits = nullptr;
    for (unsigned at = index * toBits; at < (index + 1) * toBits; at += std::min(fromBits, toBits)) {
      Value* piece = source->getType()->isVectorTy() ? builder.CreateExtractElement(source, at / fromBits) : source;
      piece = builder.CreateBitCast(piece, builder.getIntNTy(fromBits));
      // An undefined component must not take its neighbours with it.
      if (fromBits < toBits) piece = builder.CreateFreeze(piece);
      piece = builder.CreateShl(builder.CreateLShr(builder.CreateZExt(piece, wide), at % fromBits), at % toBits);
      bits = bits == nullptr ? piece : builder.CreateOr(bits, piece);
    }
    Value* component =
        builder.CreateBitCast(builder.CreateTrunc(bits, builder.getIntNTy(toBits)), type->getScalarType());
    result = type->isVectorTy() ? builder.CreateInsertElement(result, component, index) : component;
  }
  return result;
}

Value* expandReduction(IRBuilder<>& builder, IntrinsicInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!call.getCalledFunction()->getName().starts_with("llvm.vector.reduce.")) return nullptr;
  Value* vector = call.getArgOperand(call.arg_size() - 1);
  const unsigned opcode = getArithmeticReductionInstruction(id);
  if (!Instruction::isBinaryOp(opcode)) return nullptr;
  Value* result = call.arg_size() == 2 ? call.getArgOperand(0) : nullptr;
  for (unsigned index = 0; index < componentsOf(vector->getType()); ++index) {
    Value* component = builder.CreateExtractElement(vector, index);
    result = result == nullptr ? component
                               : builder.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), result, component);
  }
  return result;
}

/// What LLVM's scalarizer would leave whole.
Value* expandAcrossComponents(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return expandReduction(builder, *call);
  const auto* cast = dyn_cast<BitCastInst>(&instruction);
  if (cast == nullptr || (!cast->getSrcTy()->isVectorTy() && !cast->getDestTy()->isVectorTy())) return nullptr;
  const auto [fewer, more] = std::minmax({componentsOf(cast->getSrcTy()), componentsOf(cast->getDestTy())});
  return more % fewer == 0 ? recut(builder, cast->getOperand(0), cast->getDestTy()) : nullptr;
}

void expand(MemIntrinsic& call, uint64_t bytes) {
  constexpr uint64_t kLongestUnrolled = 32;
  auto* transfer = dyn_cast<MemTransferInst>(&call);
  Align unit = std::min(commonAlignment(Align(4), bytes), call.getDestAlign().valueOrOne());
  if (transfer != nullptr) unit = std::min(unit, transfer->getSourceAlign().valueOrOne());
  const uint64_t count = bytes / unit.value();
  if (isa<MemMoveInst>(call) && count > kLongestUnrolled) return;

  IRBuilder<> builder(&call);
  IntegerType* type = builder.getIntNTy(8 * unit.value());
  SmallVector<Value*> indices;
  if (count > kLongestUnrolled) {
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), call.getIterator());
    builder.SetInsertPoint(body);
    indices.push_back(index);
  } else {
    for (uint64_t index = 0; index < count; ++index) indices.push_back(builder.getInt64(index));
  }
  const auto values = map_to_vector(indices, [&](Value* index) -> Value* {
    if (transfer != nullptr)
      return builder.CreateLoad(type, builder.CreateInBoundsGEP(type, transfer->getRawSource(), index));
    Constant* ones = builder.getInt(APInt::getSplat(type->getBitWidth(), APInt(8, 1)));
    return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call).getValue(), type), ones);
  });
  for (const auto [index, value] : zip(indices, values)) {
    builder.CreateStore(value, builder.CreateInBoundsGEP(type, call.getRawDest(), index));
  }
  call.eraseFromParent();
}

}  // namespace

void splitVectors(Function& item, LlvmPasses& passes) {
  bool hasVectors = false;
  for (Instruction& instruction : make_early_inc_range(instructions(item))) {
    const auto isVector = [](const Value* value) { return value->getType()->isVectorTy(); };
    if (!isVector(&instruction) && none_of(instruction.operand_values(), isVector)) continue;
    hasVectors = true;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) load->setVolatile(false);
    if (auto* store = dyn_cast<StoreInst>(&instruction)) store->setVolatile(false);
    if (Value* expanded = expandAcrossComponents(instruction)) {
      instruction.replaceAllUsesWith(expanded);
      instruction.eraseFromParent();
    }
  }
  if (hasVectors) passes.run(item, "scalarizer<load-store>,early-cse,adce");
}

bool isWideVector(const Type& type) {
  constexpr unsigned kWideBits = 256;
  return type.getPrimitiveSizeInBits() >= kWideBits;
}

void VectorCensus::count(Function& function) {
  constexpr double kTripsPerLoop = 8;
  if (isBuiltin(function)) return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (const Instruction& instruction : instructions(function)) {
    if (!isa<BinaryOperator, CallInst, LoadInst>(instruction)) continue;
    const Type* type = instruction.getType();
    const double weight = componentsOf(type) * std::pow(kTripsPerLoop, loops.getLoopDepth(instruction.getParent()));
    (isWideVector(*type) ? wide_ : narrow_) += weight;
  }
}

void expandMemoryIntrinsics(Function& item) {
  SmallVector<MemIntrinsic*> calls;
  for (Instruction& instruction : instructions(item)) {
    auto* call = dyn_cast<MemIntrinsic>(&instruction);
    if (call != nullptr && isa<ConstantInt>(call->getLength())) calls.push_back(call);
  }
  for (MemIntrinsic* call : calls) expand(*call, cast<ConstantInt>(call->getLength())->getZExtValue());
}

}  // namespace lockstep
