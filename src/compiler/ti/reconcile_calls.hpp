#pragma once

namespace llvm {
class Module;
}

namespace lockstep {

/// Gives each call the types of the function that it reaches, converting arguments and the result as a prototype
/// would have. They differ if the function was undeclared, or a kernel declared it with address spaces.
/// Needs:  unoptimized code, in which the conversion of an implicit `int` result still follows the call.
/// Throws BuildError where no conversion keeps the value.
void reconcileCalls(llvm::Module& module);

/// Replaces each function's address with a number, and each call through a pointer with a choice among the functions
/// of its type whose address is taken. A pointer to none of them aborts the kernel.
void resolveIndirectCalls(llvm::Module& module);

}  // namespace lockstep
