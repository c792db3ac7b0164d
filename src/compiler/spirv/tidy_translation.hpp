#pragma once

namespace llvm {
class Module;
}

namespace lockstep {

/// Removes from the translator's output what Clang's never has, and adds what it always has.
/// Leaves: no hint against inlining or optimizing, no annotation, and lifetime markers only on variables;
///         an alignment on every variable; products fused with their sums unless a kernel has ContractionOff.
void tidyTranslation(llvm::Module& module);

}  // namespace lockstep
