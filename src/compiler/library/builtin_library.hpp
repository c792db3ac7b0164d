#pragma once

#include <string_view>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace lockstep {

/// Whether a program may leave `symbol` undefined: a built-in, a primitive, or an intrinsic of LLVM.
bool isProvidedByDevice(std::string_view symbol);

/// Declares a built-in in `module` with the type and the attributes that it has in the library. Null if there is none.
llvm::Function* declareBuiltin(llvm::Module& module, std::string_view symbol);

/// Defines the built-ins that `module` declares, and all that they need, with internal linkage. Throws BuildError.
void linkBuiltins(llvm::Module& module);

}  // namespace lockstep
