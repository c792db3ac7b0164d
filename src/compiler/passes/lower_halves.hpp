#pragma once

namespace llvm {
class Function;
}

namespace lockstep {

/// For a CPU without half arithmetic, whose back end would round some results twice and call a C runtime for others.
/// Halves become 16-bit integers, and each operation is done in float and rounded once. `hasConversions` says whether
/// there are instructions between half and float. No pass that combines instructions may follow.
void lowerHalves(llvm::Function& function, bool hasConversions);

}  // namespace lockstep
