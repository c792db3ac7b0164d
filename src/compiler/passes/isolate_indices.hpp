#pragma once

namespace llvm {
class Function;
}

namespace lockstep {

/// Gives addresses their own copies of the sign extensions in their indices, marked with kIndexMetadata. Where objects
/// are small, an index that hides an extension (an unsigned one, a pair of shifts, a mask) is computed in 32 bits and
/// extended once. Either way the shape analysis then sees through to the strides.
/// Runs last before the analysis: any simplification would merge the copies with the originals.
void isolateIndices(llvm::Function& item);

}  // namespace lockstep
