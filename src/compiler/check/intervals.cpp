#include "compiler/check/intervals.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Twice a magnitude of 2^kMostBits still fits.
constexpr unsigned kMostBits = 61;

}  // namespace

Interval IntervalMath::between(int64_t low, int64_t high) {
  const uint64_t magnitude = std::max({AbsoluteValue(low), AbsoluteValue(high), uint64_t{1}});
  return {builder_.getInt64(low), builder_.getInt64(high), builder_.getTrue(), Log2_64_Ceil(magnitude)};
}

Interval IntervalMath::point(Value* value) {
  if (const auto* number = dyn_cast<ConstantInt>(value)) return constant(number->getSExtValue());
  // A value that no item would compute may be poison.
  Value* wide = builder_.CreateSExt(builder_.CreateFreeze(value), builder_.getInt64Ty());
  return {wide, wide, builder_.getTrue(), value->getType()->getIntegerBitWidth() - 1};
}

Interval IntervalMath::onlyIf(Interval interval, Value* condition) {
  if (interval) interval.valid = builder_.CreateAnd(interval.valid, condition);
  return interval.valid == builder_.getFalse() ? Interval{} : interval;
}

Interval IntervalMath::atLeast(const Interval& interval, int64_t least) {
  return interval ? onlyIf(interval, builder_.CreateICmpSGE(interval.low, builder_.getInt64(least))) : interval;
}

Interval IntervalMath::withinBits(Interval interval, unsigned bits) {
  if (!interval || interval.bits <= bits) return interval;
  return fitting(interval, bits + 1);
}

Interval IntervalMath::fitting(Interval interval, unsigned width) {
  if (!interval || interval.bits + 1 < width || width == 64) return interval;
  interval.bits = width - 1;
  return atLeast(onlyIf(interval, builder_.CreateICmpSLE(interval.high, builder_.getInt64(maxIntN(width)))),
                 minIntN(width));
}

Interval IntervalMath::orAnything(const Interval& interval, unsigned width) {
  Interval all = between(minIntN(width), maxIntN(width));
  if (interval.valid == builder_.getTrue()) return interval;
  if (!interval) return all;
  all.low = builder_.CreateSelect(interval.valid, interval.low, all.low);
  all.high = builder_.CreateSelect(interval.valid, interval.high, all.high);
  return all;
}

Interval IntervalMath::sum(Interval left, Interval right) {
  left = withinBits(left, kMostBits);
  right = withinBits(right, kMostBits);
  if (!left || !right) return {};
  Value* low = builder_.CreateAdd(left.low, right.low);
  const bool isPoint = left.low == left.high && right.low == right.high;
  return {low, isPoint ? low : builder_.CreateAdd(left.high, right.high), builder_.CreateAnd(left.valid, right.valid),
          std::max(left.bits, right.bits) + 1};
}

Interval IntervalMath::negated(Interval interval) {
  interval = mapped(withinBits(interval, kMostBits), [&](Value* end) { return builder_.CreateNeg(end); });
  std::swap(interval.low, interval.high);
  return interval;
}

Interval IntervalMath::product(Interval left, Interval right) {
  if (left.bits < right.bits) std::swap(left, right);
  right = withinBits(right, (kMostBits + 1) / 2);
  left = withinBits(left, kMostBits + 1 - right.bits);
  if (!left || !right) return {};
  const auto times = [&](Value* factor) {
    Interval scaled = mapped(left, [&](Value* end) { return builder_.CreateMul(end, factor); });
    scaled.bits += right.bits;
    const auto* number = dyn_cast<ConstantInt>(factor);
    if (number == nullptr)
      return Interval{least(scaled.low, scaled.high), most(scaled.low, scaled.high), scaled.valid, scaled.bits};
    if (number->isNegative()) std::swap(scaled.low, scaled.high);
    return scaled;
  };
  const Interval first = times(right.low);
  return onlyIf(right.low == right.high ? first : either(first, times(right.high)), right.valid);
}

Interval IntervalMath::quotient(const Interval& dividend, Interval divisor) {
  divisor = atLeast(divisor, 1);
  Interval result = divisor.low == divisor.high ? dividend : nonNegative(dividend);
  if (!result || !divisor) return {};
  const auto divide = [&](Value* end, Value* by) { return builder_.CreateSDiv(end, most(by, builder_.getInt64(1))); };
  result.low = divide(result.low, divisor.high);
  result.high = divide(result.high, divisor.low);
  return onlyIf(result, divisor.valid);
}

Interval IntervalMath::joined(const Interval& left, const Interval& right, Intrinsic::ID lows, Intrinsic::ID highs) {
  if (!left || !right) return {};
  return {builder_.CreateBinaryIntrinsic(lows, left.low, right.low),
          builder_.CreateBinaryIntrinsic(highs, left.high, right.high), builder_.CreateAnd(left.valid, right.valid),
          std::max(left.bits, right.bits)};
}

Interval IntervalMath::minimum(const Interval& left, const Interval& right) {
  return joined(left, right, Intrinsic::smin, Intrinsic::smin);
}

Interval IntervalMath::maximum(const Interval& left, const Interval& right) {
  return joined(left, right, Intrinsic::smax, Intrinsic::smax);
}

Interval IntervalMath::either(const Interval& left, const Interval& right) {
  return joined(left, right, Intrinsic::smin, Intrinsic::smax);
}

Interval IntervalMath::belowBoth(const Interval& left, const Interval& right) {
  Interval result{builder_.getInt64(0), builder_.getInt64(INT64_MAX), builder_.getFalse()};
  for (const Interval& operand : {nonNegative(left), nonNegative(right)}) {
    if (!operand) continue;
    result.high = builder_.CreateSelect(operand.valid, least(result.high, operand.high), result.high);
    result.valid = builder_.CreateOr(result.valid, operand.valid);
    result.bits = std::max(result.bits, operand.bits);
  }
  return onlyIf(result, builder_.getTrue());
}

Interval IntervalMath::withBitsOf(const Interval& left, const Interval& right) {
  Interval result = withinBits(nonNegative(either(left, right)), kMostBits);
  if (!result) return {};
  Value* zeros = builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, builder_.CreateOr(result.high, 1), builder_.getTrue());
  return {builder_.getInt64(0), builder_.CreateLShr(builder_.getInt64(-1), zeros), result.valid, result.bits + 1};
}

Interval IntervalMath::mapped(Interval interval, function_ref<Value*(Value*)> function) {
  if (!interval) return {};
  Value* low = function(interval.low);
  interval.high = interval.high == interval.low ? low : function(interval.high);
  interval.low = low;
  return interval;
}

Value* IntervalMath::least(Value* left, Value* right) {
  return builder_.CreateBinaryIntrinsic(Intrinsic::smin, left, right);
}

Value* IntervalMath::most(Value* left, Value* right) {
  return builder_.CreateBinaryIntrinsic(Intrinsic::smax, left, right);
}

}  // namespace lockstep
