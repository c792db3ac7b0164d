#pragma once

namespace llvm {
class Module;
}

namespace lockstep {

/// Clang's `__builtin_sinf` and its kin yield operations that code generation would leave to a C math library.
/// Leaves: calls to OpenCL's functions of the same meaning in their place.
void callBuiltinsForMath(llvm::Module& module);

}  // namespace lockstep
