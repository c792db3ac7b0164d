#include "compiler/spirv/tidy_translation.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/address_spaces.hpp"

using namespace llvm;

namespace lockstep {
namespace {

/// A producer at -O0 forbids inlining everywhere, and kernels here run only when inlined whole.
void resetAttributes(Function& function) {
  if (function.isIntrinsic()) return;
  function.removeFnAttr(Attribute::OptimizeNone);
  function.removeFnAttr(Attribute::NoInline);
  function.setConvergent();
  function.setDoesNotThrow();
  for (Argument& argument : function.args()) {
    if (!argument.hasByValAttr() || argument.getParamAlign()) continue;
    const Align natural = function.getDataLayout().getABITypeAlign(argument.getParamByValType());
    argument.addAttr(Attribute::getWithAlignment(function.getContext(), natural));
  }
}

void tidyCall(CallInst& call) {
  call.removeFnAttr(Attribute::OptimizeNone);
  call.removeFnAttr(Attribute::NoInline);
  switch (call.getIntrinsicID()) {
    case Intrinsic::annotation:
    case Intrinsic::ptr_annotation:
    case Intrinsic::expect: call.replaceAllUsesWith(call.getArgOperand(0)); break;
    case Intrinsic::assume:
    case Intrinsic::var_annotation: break;
    case Intrinsic::lifetime_start:
    case Intrinsic::lifetime_end:
      if (call.arg_size() == 1 && isa<AllocaInst>(call.getArgOperand(0))) return;
      break;
    default: return;
  }
  call.eraseFromParent();
}

void tidyVariable(GlobalVariable& variable) {
  if (variable.getAddressSpace() == kConstantSpace && !variable.hasCommonLinkage()) variable.setConstant(true);
  if (variable.getAlign() || !variable.getValueType()->isSized()) return;
  variable.setAlignment(variable.getDataLayout().getABITypeAlign(variable.getValueType()));
}

/// As in a source, this is decided once, so that all variants of a kernel agree.
void fuseProduct(Instruction& sum) {
  for (const unsigned side : {0, 1}) {
    auto* product = dyn_cast<Instruction>(sum.getOperand(side));
    if (product == nullptr || product->getOpcode() != Instruction::FMul || !product->hasOneUse() ||
        product->getParent() != sum.getParent()) {
      continue;
    }
    IRBuilder<> builder(&sum);
    std::array terms{product->getOperand(0), product->getOperand(1), sum.getOperand(1 - side)};
    if (sum.getOpcode() == Instruction::FSub) {
      Value*& subtracted = terms[side == 0 ? 2 : 0];
      subtracted = builder.CreateFNeg(subtracted);
    }
    sum.replaceAllUsesWith(builder.CreateIntrinsic(sum.getType(), Intrinsic::fmuladd, terms, &sum));
    sum.eraseFromParent();
    product->eraseFromParent();
    return;
  }
}

}  // namespace

void tidyTranslation(Module& module) {
  // ContractionOff is a mode of kernels, so a library cannot say that it needs it.
  const auto isEntry = [](const Function& function) { return function.getCallingConv() == CallingConv::SPIR_KERNEL; };
  const bool contracts = module.getNamedMetadata("opencl.enable.FP_CONTRACT") != nullptr && any_of(module, isEntry);
  for (Function& function : module) {
    resetAttributes(function);
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (auto* call = dyn_cast<CallInst>(&instruction)) {
        tidyCall(*call);
      } else if (contracts && is_contained({Instruction::FAdd, Instruction::FSub}, instruction.getOpcode())) {
        fuseProduct(instruction);
      }
    }
  }
  for (Function& function : make_early_inc_range(module)) {
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  }
  if (GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations")) annotations->eraseFromParent();
  for (GlobalVariable& variable : module.globals()) tidyVariable(variable);
  for (GlobalValue& value : module.global_values()) {
    // LLVM's linker drops such a definition unless an earlier object wants it.
    if (value.hasLinkOnceODRLinkage()) value.setLinkage(GlobalValue::WeakODRLinkage);
  }
  for (NamedMDNode& note : make_early_inc_range(module.named_metadata())) {
    if (!note.getName().starts_with("llvm.")) note.eraseFromParent();
  }
}

}  // namespace lockstep
