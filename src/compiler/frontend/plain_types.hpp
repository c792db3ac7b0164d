#pragma once

namespace llvm {
class Module;
}

namespace lockstep {

/// Turns Clang's opaque `target("spirv.*")` types into pointers.
/// Leaves: images and samplers as `ptr addrspace(2)`, a sampler's address being its bits; the others as `ptr`.
///         No call to `__translate_sampler_initializer` or to the built-in library's identity `__ls_handle`.
void usePlainTypes(llvm::Module& module);

}  // namespace lockstep
