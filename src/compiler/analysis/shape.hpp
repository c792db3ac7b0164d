#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "compiler/analysis/gang.hpp"

namespace lockstep {

/// How a value differs between the items of a gang. Along each bit it is uniform (stride 0), affine (a known stride,
/// modulo the type's width) or varying. The items that agree on all varying bits form a segment, and the value at a
/// segment's first item is its base.
struct Shape {
  GangBits varying = 0;
  std::array<int64_t, kMaxGangBits> strides{};  ///< zero for varying bits
  unsigned knownBits = 0;                       ///< every base has these many low bits in common with `residue`
  uint64_t residue = 0;
  bool exact = true;  ///< the strides also hold between the signed values of active items, without wrapping

  static Shape constant(uint64_t value) { return {.knownBits = 64, .residue = value}; }
  static Shape varyingOver(GangBits bits) { return {.varying = bits}; }
  /// Counts the items along the adjacent bits `bits`, from a base that is a multiple of their number.
  static Shape counting(GangBits bits);

  [[nodiscard]] GangBits affineBits() const;
  [[nodiscard]] GangBits dependence() const { return varying | affineBits(); }
  [[nodiscard]] bool isUniform() const { return dependence() == 0; }
  /// The value, if it is known and the same for all items.
  [[nodiscard]] std::optional<uint64_t> constantValue(unsigned width) const;
  /// How far `item` is from the base of its segment.
  [[nodiscard]] int64_t offset(unsigned item) const;
  [[nodiscard]] int64_t lowestOffset() const;
  [[nodiscard]] int64_t highestOffset() const;
  /// Whether the items of a segment differ in their `lowBits` low bits at most.
  [[nodiscard]] bool staysWithin(unsigned lowBits) const;
  [[nodiscard]] unsigned trailingZeros() const;

  [[nodiscard]] Shape madeVarying(GangBits bits) const;
  [[nodiscard]] Shape withUnknownBase() const;
  [[nodiscard]] Shape truncated(unsigned width) const;
  [[nodiscard]] Shape plus(const Shape& other) const;
  [[nodiscard]] Shape times(uint64_t factor) const;
  /// The most that is true of both.
  [[nodiscard]] Shape joined(const Shape& other) const;
  /// The strides of `function` applied to the known low bits of each item. The base of the result is unknown.
  [[nodiscard]] Shape mapped(llvm::function_ref<uint64_t(uint64_t)> function) const;

  bool operator==(const Shape&) const = default;
};

}  // namespace lockstep
