#pragma once

#include <cstdint>
#include <optional>

namespace llvm {
class Loop;
class Value;
}  // namespace llvm

namespace lockstep {

/// By how much an index or address changes from one iteration to the next, if by a constant. It takes no heed of
/// wrapping, so it serves choices that are about speed alone.
std::optional<int64_t> stepPerIteration(const llvm::Value* value, const llvm::Loop& loop);

}  // namespace lockstep
