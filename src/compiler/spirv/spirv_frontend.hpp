#pragma once

#include <memory>

#include "protocol/build_options.hpp"
#include "protocol/messages.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace lockstep {

/// Turns the valid SPIR-V module of a request into what Clang makes of a source. Throws BuildError.
std::unique_ptr<llvm::Module> translateSpirv(const CompileRequest& request, const BuildOptions& options,
                                             llvm::LLVMContext& context);

}  // namespace lockstep
