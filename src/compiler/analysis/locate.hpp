#pragma once

#include <vector>

#include "protocol/source_location.hpp"

namespace llvm {
class DILocation;
class Instruction;
}  // namespace llvm

namespace lockstep {

/// The place, then the calls that led there, up to the kernel. A built-in function's code is at the place of its call.
/// Empty for null.
std::vector<SourceLocation> locate(const llvm::DILocation* location);

/// Empty if the program has no lines. An instruction that has lost its line takes that of a neighbour.
std::vector<SourceLocation> locate(const llvm::Instruction& instruction);

}  // namespace lockstep
