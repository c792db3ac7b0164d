#include "compiler/codegen/variant_listing.hpp"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/build_error.hpp"
#include "compiler/codegen/machine_code.hpp"

namespace lockstep {

std::string irListing(const llvm::Module& module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

std::string assemblyListing(const llvm::Module& module, const Machine& cpu) {
  return cpu.emit(*llvm::CloneModule(module), llvm::CodeGenFileType::AssemblyFile);
}

void verifyIr(const llvm::Module& module) {
  std::string complaints;
  llvm::raw_string_ostream stream(complaints);
  if (llvm::verifyModule(module, &stream)) throw BuildError("invalid IR: " + complaints);
}

}  // namespace lockstep
