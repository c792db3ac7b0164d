#pragma once

namespace llvm {
class Module;
}

namespace lockstep {

/// Connects a translated module to the built-in library.
/// Leaves: calls of built-ins with the library's own types, `mad` as LLVM's intrinsic, and code in place of the
///         dot products, which the translator has no OpenCL C for.
void bindBuiltins(llvm::Module& module);

}  // namespace lockstep
