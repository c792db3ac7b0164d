#include "compiler/analysis/shape.hpp"

#include <algorithm>

#include <llvm/Support/MathExtras.h>

namespace lockstep {
namespace {

uint64_t lowBitsOf(uint64_t value, unsigned count) {
  return value & llvm::maskTrailingOnes<uint64_t>(count);
}

void keepKnownBits(Shape& shape, unsigned count) {
  shape.knownBits = std::min(shape.knownBits, count);
  shape.residue = lowBitsOf(shape.residue, shape.knownBits);
}

unsigned zerosBelow(uint64_t value) {
  return static_cast<unsigned>(std::countr_zero(value));
}

/// Strides are clamped so that their sum cannot overflow; one that large fails every test of a range anyway.
int64_t sumOfStrides(const Shape& shape, int64_t least, int64_t most) {
  int64_t sum = 0;
  for (const int64_t stride : shape.strides) sum += std::clamp(stride, least, most);
  return sum;
}

constexpr int64_t kHugeStride = int64_t{1} << 56;

}  // namespace

Shape Shape::counting(GangBits bits) {
  Shape shape;
  for (unsigned bit = 0; bit < kMaxGangBits; ++bit) {
    if ((bits >> bit & 1) != 0) shape.strides[bit] = int64_t{1} << shape.knownBits++;
  }
  return shape;
}

GangBits Shape::affineBits() const {
  GangBits bits = 0;
  for (unsigned bit = 0; bit < kMaxGangBits; ++bit) bits |= GangBits{strides[bit] != 0} << bit;
  return bits;
}

std::optional<uint64_t> Shape::constantValue(unsigned width) const {
  if (knownBits < width || affineBits() != 0) return std::nullopt;
  return lowBitsOf(residue, width);
}

int64_t Shape::offset(unsigned item) const {
  uint64_t sum = 0;
  for (; item != 0; item &= item - 1) sum += static_cast<uint64_t>(strides[zerosBelow(item)]);
  return static_cast<int64_t>(sum);
}

int64_t Shape::lowestOffset() const {
  return sumOfStrides(*this, -kHugeStride, 0);
}

int64_t Shape::highestOffset() const {
  return sumOfStrides(*this, 0, kHugeStride);
}

bool Shape::staysWithin(unsigned lowBits) const {
  const unsigned count = std::min({lowBits, knownBits, 48U});
  const auto base = static_cast<int64_t>(lowBitsOf(residue, count));
  return base + lowestOffset() >= 0 && base + highestOffset() < int64_t{1} << count;
}

unsigned Shape::trailingZeros() const {
  return std::min(knownBits, zerosBelow(residue));
}

Shape Shape::madeVarying(GangBits bits) const {
  Shape result = *this;
  result.varying |= bits;
  for (; bits != 0; bits &= bits - 1) {
    int64_t& stride = result.strides[zerosBelow(bits)];
    keepKnownBits(result, zerosBelow(stride));
    stride = 0;
  }
  result.exact = exact || result.affineBits() == 0;
  return result;
}

Shape Shape::withUnknownBase() const {
  Shape result = *this;
  keepKnownBits(result, 0);
  return result;
}

Shape Shape::truncated(unsigned width) const {
  Shape result = *this;
  for (int64_t& stride : result.strides) stride = llvm::SignExtend64(stride, width);
  keepKnownBits(result, width);
  result.exact = (exact && result.strides == strides) || result.staysWithin(width - 1);
  return result;
}

Shape Shape::plus(const Shape& other) const {
  Shape result = madeVarying(other.varying);
  const Shape addend = other.madeVarying(varying);
  for (unsigned bit = 0; bit < kMaxGangBits; ++bit) {
    result.strides[bit] = static_cast<int64_t>(static_cast<uint64_t>(result.strides[bit]) + addend.strides[bit]);
  }
  result.residue += addend.residue;
  keepKnownBits(result, addend.knownBits);
  result.exact = result.exact && addend.exact;
  return result;
}

Shape Shape::times(uint64_t factor) const {
  Shape result = *this;
  for (int64_t& stride : result.strides) stride = static_cast<int64_t>(stride * factor);
  result.knownBits += zerosBelow(factor);
  result.residue *= factor;
  keepKnownBits(result, 64);
  return result;
}

Shape Shape::joined(const Shape& other) const {
  GangBits differing = varying | other.varying;
  for (unsigned bit = 0; bit < kMaxGangBits; ++bit) differing |= GangBits{strides[bit] != other.strides[bit]} << bit;
  Shape result = madeVarying(differing);
  const Shape second = other.madeVarying(differing);
  keepKnownBits(result, std::min(second.knownBits, zerosBelow(result.residue ^ second.residue)));
  result.exact = result.exact && second.exact;
  return result;
}

Shape Shape::mapped(llvm::function_ref<uint64_t(uint64_t)> function) const {
  const GangBits bits = affineBits();
  llvm::SmallVector<uint64_t, 64> values;
  for (const unsigned item : itemsOver(bits)) values.push_back(function(residue + offset(item)));

  Shape result = varyingOver(varying);
  unsigned step = 1;
  for (GangBits left = bits; left != 0; left &= left - 1, step *= 2) {
    const uint64_t stride = values[step] - values[0];
    bool affine = true;
    for (unsigned i = 0; i < values.size() && affine; ++i) affine = values[i | step] - values[i & ~step] == stride;
    if (affine) {
      result.strides[zerosBelow(left)] = static_cast<int64_t>(stride);
    } else {
      result.varying |= 1U << zerosBelow(left);
    }
  }
  return result;
}

}  // namespace lockstep
