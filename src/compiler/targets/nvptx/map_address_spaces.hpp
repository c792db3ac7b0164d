#pragma once

namespace llvm {
class Module;
}

namespace lockstep {

/// Renumbers spir64's address spaces as NVPTX's. Constant and generic pointers become generic (0), like private ones,
/// and constant variables move to global memory. Internal symbols get names that PTX allows.
/// A function whose type changes is replaced by a new one of the same name.
void mapAddressSpaces(llvm::Module& module);

}  // namespace lockstep
