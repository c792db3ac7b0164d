#pragma once

#include <memory>

#include "protocol/build_options.hpp"
#include "protocol/messages.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace lockstep {

/// Compiles OpenCL C to unoptimized spir64 IR, or to null if the source has errors.
/// Fills in the reply's log, included files and cacheability.
std::unique_ptr<llvm::Module> runClang(const CompileRequest& request, const BuildOptions& options,
                                       llvm::LLVMContext& context, ProgramReply& reply);

}  // namespace lockstep
