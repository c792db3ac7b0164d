#include "compiler/spirv/spirv_frontend.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Error.h>

#include "compiler/build_error.hpp"
#include "compiler/frontend/bitcode.hpp"
#include "compiler/frontend/kernel_signature.hpp"
#include "compiler/spirv/bind_builtins.hpp"
#include "compiler/spirv/run_translator.hpp"
#include "compiler/spirv/spirv_module.hpp"
#include "compiler/spirv/tidy_translation.hpp"
#include "compiler/spirv/wrap_kernels.hpp"

using namespace llvm;

namespace lockstep {
namespace {

/// Clang's spelling of the layout that the translator spells in other ways.
constexpr const char* kDataLayout =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";
constexpr float kDivisionUlps = 2.5F;

void verify(const Module& module) {
  std::string faults;
  raw_string_ostream stream(faults);
  if (verifyModule(module, &stream)) throw BuildError("the SPIR-V module's translation is not valid: " + faults);
}

/// The options that Clang would have acted on.
void applyOptions(Module& module, const BuildOptions& options) {
  const auto has = [&](StringRef option) { return is_contained(options.frontendArguments, option); };
  const bool isRelaxed = has("-cl-fast-relaxed-math");
  FastMathFlags flags;
  flags.setFast(isRelaxed || has("-cl-unsafe-math-optimizations"));
  flags.setNoNaNs(isRelaxed || has("-cl-finite-math-only"));
  flags.setNoInfs(flags.noNaNs());
  if (has("-cl-no-signed-zeros")) flags.setNoSignedZeros();
  MDNode* accuracy = options.exactDivideAndSqrt ? nullptr : MDBuilder(module.getContext()).createFPMath(kDivisionUlps);
  for (Function& function : module) {
    if (isKernel(function) && has("-cl-uniform-work-group-size")) function.addFnAttr("uniform-work-group-size", "true");
    for (Instruction& instruction : instructions(function)) {
      if (isa<FPMathOperator>(instruction)) instruction.setFastMathFlags(flags);
      if (instruction.getOpcode() == Instruction::FDiv && instruction.getType()->getScalarType()->isFloatTy()) {
        instruction.setMetadata(LLVMContext::MD_fpmath, accuracy);
      }
    }
  }
}

}  // namespace

std::unique_ptr<Module> translateSpirv(const CompileRequest& request, const BuildOptions& options,
                                       LLVMContext& context) {
  const bool keepLines = options.debugInfo || request.keepLines;
  const std::string bitcode =
      runTranslator(request.translator, specialize(request.source, request.specConstants, keepLines));
  std::unique_ptr<Module> module = openBitcode(bitcode, context);
  if (Error error = module->materializeAll()) {
    throw BuildError("the SPIR-V module's translation cannot be read: " + toString(std::move(error)));
  }
  module->setDataLayout(kDataLayout);
  tidyTranslation(*module);
  verify(*module);
  wrapKernels(*module);
  bindBuiltins(*module);
  applyOptions(*module, options);
  verify(*module);
  return module;
}

}  // namespace lockstep
