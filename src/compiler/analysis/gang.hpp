// A gang is the set of work-items that run in lockstep. Its items are numbered row by row. Each bit of that number is
// an axis along which a value may change: the low bits pick a vector lane, the others pick a part, which is one of
// several copies of the vector code.
#pragma once

#include <bit>
#include <cstdint>

#include <llvm/ADT/SmallVector.h>

namespace lockstep {

/// A set of the bits of an item's number.
using GangBits = uint32_t;

inline constexpr unsigned kMaxGangBits = 12;

/// All sizes are powers of two. With fewer columns than lanes, a vector holds several rows.
struct Gang {
  unsigned lanes = 1;
  unsigned columns = 1;
  unsigned rows = 1;

  [[nodiscard]] unsigned size() const { return columns * rows; }
  [[nodiscard]] unsigned parts() const { return size() / lanes; }
  [[nodiscard]] GangBits allBits() const { return size() - 1; }
  [[nodiscard]] GangBits laneBits() const { return lanes - 1; }
  [[nodiscard]] GangBits partBits() const { return allBits() & ~laneBits(); }
  [[nodiscard]] GangBits columnBits() const { return columns - 1; }
  [[nodiscard]] GangBits rowBits() const { return allBits() & ~columnBits(); }
  bool operator==(const Gang&) const = default;
};

/// The items whose number has no bit outside `bits`, in rising order.
inline llvm::SmallVector<unsigned, 16> itemsOver(GangBits bits) {
  llvm::SmallVector<unsigned, 16> items{0};
  while (items.back() != bits) items.push_back((items.back() - bits) & bits);
  return items;
}

/// The position in itemsOver(bits) of the item that agrees with `item` on `bits`.
inline unsigned rankOver(GangBits bits, unsigned item) {
  unsigned rank = 0;
  for (unsigned weight = 1; bits != 0; bits &= bits - 1, weight *= 2) {
    if ((item >> std::countr_zero(bits) & 1) != 0) rank += weight;
  }
  return rank;
}

}  // namespace lockstep
