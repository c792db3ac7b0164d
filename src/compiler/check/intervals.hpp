// Interval arithmetic that is done when the kernel runs, in 64 bits and without overflow.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace lockstep {

/// Where `valid` holds, a signed value lies from `low` to `high`. Without values, nothing is known about it.
struct Interval {
  llvm::Value* low = nullptr;
  llvm::Value* high = nullptr;
  llvm::Value* valid = nullptr;
  unsigned bits = 0;  ///< where it is valid, neither end's magnitude exceeds 2^bits

  explicit operator bool() const { return valid != nullptr; }
};

/// Each operation gives nothing for an operand about which nothing is known, unless it says otherwise.
class IntervalMath {
 public:
  explicit IntervalMath(llvm::IRBuilderBase& builder) : builder_(builder) {}

  Interval between(int64_t low, int64_t high);
  Interval constant(int64_t value) { return between(value, value); }
  /// `value` has at most 64 bits.
  Interval point(llvm::Value* value);

  Interval onlyIf(Interval interval, llvm::Value* condition);
  Interval nonNegative(const Interval& interval) { return atLeast(interval, 0); }
  Interval atLeast(const Interval& interval, int64_t least);
  /// Valid only if no value in it wraps in a signed type of `width` bits.
  Interval fitting(Interval interval, unsigned width);
  /// Always valid: where the operand is not, this is all that `width` bits hold.
  Interval orAnything(const Interval& interval, unsigned width);

  Interval sum(Interval left, Interval right);
  Interval negated(Interval interval);
  Interval difference(const Interval& left, const Interval& right) { return sum(left, negated(right)); }
  Interval product(Interval left, Interval right);
  /// Rounded toward zero. Valid for a positive divisor, and if that varies, for a dividend that is not negative.
  Interval quotient(const Interval& dividend, Interval divisor);
  Interval minimum(const Interval& left, const Interval& right);
  Interval maximum(const Interval& left, const Interval& right);
  Interval either(const Interval& left, const Interval& right);
  /// From zero to the lower top of those operands that are not negative. One of them is enough.
  Interval belowBoth(const Interval& left, const Interval& right);
  /// What `or` and `xor` can make of operands that are not negative.
  Interval withBitsOf(const Interval& left, const Interval& right);
  /// For a function that never falls, and does not take an end beyond 2^bits.
  static Interval mapped(Interval interval, llvm::function_ref<llvm::Value*(llvm::Value*)> function);

  llvm::Value* least(llvm::Value* left, llvm::Value* right);
  llvm::Value* most(llvm::Value* left, llvm::Value* right);

 private:
  Interval withinBits(Interval interval, unsigned bits);
  Interval joined(const Interval& left, const Interval& right, llvm::Intrinsic::ID lows, llvm::Intrinsic::ID highs);

  llvm::IRBuilderBase& builder_;
};

}  // namespace lockstep
