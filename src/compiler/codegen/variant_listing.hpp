// Shows a module to people.
#pragma once

#include <string>

namespace llvm {
class Module;
}

namespace lockstep {

class Machine;

std::string irListing(const llvm::Module& module);
std::string assemblyListing(const llvm::Module& module, const Machine& cpu);

/// Throws BuildError with the complaints of LLVM's verifier.
void verifyIr(const llvm::Module& module);

}  // namespace lockstep
