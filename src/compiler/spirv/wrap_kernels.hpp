#pragma once

namespace llvm {
class Module;
}

namespace lockstep {

/// Gives each kernel of a translated module the form that Clang's have.
/// Leaves: a kernel that only calls its body, takes images as usePlainTypes leaves them and structures by `byval`
///         pointers, and has every list of metadata on its arguments.
void wrapKernels(llvm::Module& module);

}  // namespace lockstep
