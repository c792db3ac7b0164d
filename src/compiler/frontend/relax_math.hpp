#pragma once

namespace llvm {
class Module;
}

namespace lockstep {

/// Where the build options allow a float built-in a larger error, calls its form in builtins/math/relaxed.h. The
/// choice thereby outlasts linking with code that had other options.
void relaxMathCalls(llvm::Module& module, bool exactSqrt);

}  // namespace lockstep
