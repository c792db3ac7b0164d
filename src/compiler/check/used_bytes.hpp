#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>

namespace llvm {
class Instruction;
}

namespace lockstep {

struct ByteRun {
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// The bytes of a load or store that the source means. Clang reads a whole vector to use or replace one component, and
/// moves three components as four.
llvm::SmallVector<ByteRun, 2> usedBytes(llvm::Instruction& access);

}  // namespace lockstep
