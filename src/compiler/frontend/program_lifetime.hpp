// The constructors and destructors of program-scope objects.
#pragma once

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace lockstep {

// No name in a source has a dot.
inline constexpr const char* kInitializerKernel = "lockstep.initialize";
inline constexpr const char* kFinalizerKernel = "lockstep.finalize";

/// The kernel of one of those names, which is added, with an empty body, if the module lacks it.
llvm::Function& lifetimeKernel(llvm::Module& module, const char* name);

/// Gives each destructor of a program-scope object, and each entry of the constructors' list, its object. Clang 22 has
/// a null pointer there, or one to another address space. Needs: the module as Clang has left it, since only its name
/// ties a call to its object.
void repairLifetimes(llvm::Module& module);

/// Calls the constructors from kInitializerKernel, and the destructors, last first, from kFinalizerKernel.
/// Needs:  a linked program. Throws BuildError if a function has a static variable that would need either.
/// Leaves: no `llvm.global_ctors` and no `atexit`, and each kernel only if it has something to call.
void gatherConstructors(llvm::Module& module);

}  // namespace lockstep
