#include "compiler/passes/half_conversions.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr uint32_t kDroppedBits = 13;  // of a float's fraction
constexpr uint32_t kBiasDifference = (127 - 15) << 23;
constexpr uint32_t kHalfSign = 0x8000;
constexpr uint32_t kHalfSmallestNormal = 0x0400;
constexpr uint32_t kHalfInfinity = 0x7c00;
constexpr uint32_t kHalfQuietNan = 0x7e00;
constexpr uint32_t kFloatInfinity = 0x7f800000;

Type* wordsLike(const Value* value) {
  return value->getType()->getWithNewType(Type::getInt32Ty(value->getContext()));
}

Type* floatsLike(const Value* value) {
  return value->getType()->getWithNewType(Type::getFloatTy(value->getContext()));
}

/// `error` is the exact value less `nearest`, or NaN if that is not finite.
Value* roundToOdd(IRBuilder<>& builder, Value* nearest, Value* error) {
  Type* words = wordsLike(nearest);
  Value* bits = builder.CreateBitCast(nearest, words);
  Value* zero = ConstantFP::getZero(error->getType());
  Value* wentOutward = builder.CreateXor(builder.CreateFCmpOLT(error, zero), builder.CreateIsNeg(bits));
  Value* odd = builder.CreateOr(builder.CreateAdd(bits, builder.CreateSExt(wentOutward, words)), 1);
  return builder.CreateBitCast(builder.CreateSelect(builder.CreateFCmpONE(error, zero), odd, bits), nearest->getType());
}

}  // namespace

Value* floatFromHalfBits(IRBuilder<>& builder, Value* bits) {
  Type* words = wordsLike(bits);
  Type* floats = floatsLike(bits);
  const auto word = [&](uint32_t value) { return ConstantInt::get(words, value); };
  Value* whole = builder.CreateZExt(bits, words);
  Value* magnitude = builder.CreateAnd(whole, kHalfSign - 1);
  Value* shifted = builder.CreateShl(magnitude, kDroppedBits);
  Value* subnormal = builder.CreateFMul(builder.CreateSIToFP(magnitude, floats), ConstantFP::get(floats, 0x1p-24));
  Value* finite =
      builder.CreateSelect(builder.CreateICmpSLT(magnitude, word(kHalfSmallestNormal)),
                           builder.CreateBitCast(subnormal, words), builder.CreateAdd(shifted, word(kBiasDifference)));
  Value* result = builder.CreateSelect(builder.CreateICmpSLT(magnitude, word(kHalfInfinity)), finite,
                                       builder.CreateOr(shifted, kFloatInfinity));
  Value* sign = builder.CreateShl(builder.CreateAnd(whole, kHalfSign), 16);
  return builder.CreateBitCast(builder.CreateOr(result, sign), floats);
}

Value* nearestHalfBits(IRBuilder<>& builder, Value* value) {
  Type* words = wordsLike(value);
  const auto word = [&](uint32_t constant) { return ConstantInt::get(words, constant); };
  Value* bits = builder.CreateBitCast(value, words);
  Value* magnitude = builder.CreateAnd(bits, INT32_MAX);
  Value* kept = builder.CreateLShr(magnitude, kDroppedBits);

  // The last place of 0.5 is the smallest half.
  Constant* rounder = ConstantFP::get(value->getType(), 0.5);
  Value* sum = builder.CreateFAdd(builder.CreateBitCast(magnitude, value->getType()), rounder);
  Value* subnormal = builder.CreateSub(builder.CreateBitCast(sum, words), builder.CreateBitCast(rounder, words));

  Value* tieToEven =
      builder.CreateAdd(builder.CreateAnd(kept, 1), word((1U << (kDroppedBits - 1)) - 1 - kBiasDifference));
  Value* rounded = builder.CreateLShr(builder.CreateAdd(magnitude, tieToEven), kDroppedBits);
  Value* normal = builder.CreateBinaryIntrinsic(Intrinsic::smin, rounded, word(kHalfInfinity));

  Value* isSubnormal = builder.CreateICmpSLT(magnitude, word(kBiasDifference + (kHalfSmallestNormal << kDroppedBits)));
  Value* number = builder.CreateSelect(isSubnormal, subnormal, normal);
  Value* nan = builder.CreateOr(builder.CreateAnd(kept, kHalfSmallestNormal - 1), kHalfQuietNan);
  Value* result = builder.CreateSelect(builder.CreateICmpSGT(magnitude, word(kFloatInfinity)), nan, number);
  Value* sign = builder.CreateAnd(builder.CreateLShr(bits, 16), kHalfSign);
  return builder.CreateTrunc(builder.CreateOr(result, sign), words->getWithNewBitWidth(16));
}

Value* doubleToOddFloat(IRBuilder<>& builder, Value* value) {
  Value* nearest = builder.CreateFPTrunc(value, floatsLike(value));
  return roundToOdd(builder, nearest, builder.CreateFSub(value, builder.CreateFPExt(nearest, value->getType())));
}

Value* sumToOddFloat(IRBuilder<>& builder, Value* left, Value* right) {
  Value* sum = builder.CreateFAdd(left, right);
  Value* rightPart = builder.CreateFSub(sum, left);
  Value* leftError = builder.CreateFSub(left, builder.CreateFSub(sum, rightPart));
  return roundToOdd(builder, sum, builder.CreateFAdd(leftError, builder.CreateFSub(right, rightPart)));
}

}  // namespace lockstep
