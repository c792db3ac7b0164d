#pragma once

namespace lockstep {

/// What the vectorizer needs to know about an instruction set.
struct VectorMachine {
  unsigned registerBytes = 16;
  unsigned registerCount = 16;
  unsigned smallestMaskedElement = 16;  ///< in bytes: loads and stores of this size and up can be masked cheaply
  bool hasGathers = false;              ///< and scatters, of 32 and 64 bits, that beat scalar code
  bool predicatesBranches = false;      ///< a branch around one access costs nothing
  bool hasPermutes = false;             ///< of 32-bit lanes, by indices in a register

  [[nodiscard]] unsigned lanes() const { return registerBytes / 4; }
};

}  // namespace lockstep
