#pragma once

namespace llvm {
class Module;
}

namespace lockstep {

/// Keeps each non-uniform sub-group function in the iteration where the source has it. One on the way to a `break` is
/// no part of the loop for LLVM, and would see the work-items that left in all iterations at once. It gets a way back
/// into the loop that is never taken. The loop's ends get calls that keep LLVM from making new such ways out.
/// Needs:  a module on which no pass has run since Clang or the SPIR-V translator.
void pinToIterations(llvm::Module& module);

}  // namespace lockstep
