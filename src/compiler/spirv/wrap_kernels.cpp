#include "compiler/spirv/wrap_kernels.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/address_spaces.hpp"
#include "compiler/frontend/executable.hpp"
#include "compiler/frontend/kernel_signature.hpp"

using namespace llvm;

namespace lockstep {
namespace {

/// Some lists come from strings in the module, which may say anything or be absent.
void completeList(Function& kernel, StringRef name) {
  const MDNode* given = kernel.getMetadata(name);
  SmallVector<Metadata*> texts;
  for (unsigned index = 0; index < kernel.arg_size(); ++index) {
    Metadata* text = given != nullptr && index < given->getNumOperands() ? given->getOperand(index).get() : nullptr;
    const bool isKnown = isa_and_present<MDString>(text) && cast<MDString>(text)->getLength() != 0;
    const std::string standIn = name == "kernel_arg_name" ? "arg" + std::to_string(index) : "";
    texts.push_back(isKnown ? text : MDString::get(kernel.getContext(), standIn));
  }
  kernel.setMetadata(name, MDNode::get(kernel.getContext(), texts));
}

Type* parameterType(const Argument& argument) {
  if (isImage(argument)) return PointerType::get(argument.getContext(), kConstantSpace);
  if (argument.getType()->isAggregateType()) return PointerType::get(argument.getContext(), kPrivateSpace);
  return argument.getType();
}

void demoteToFunction(Function& body) {
  DISubprogram* lines = body.getSubprogram();
  body.clearMetadata();
  body.setSubprogram(lines);
  body.setCallingConv(CallingConv::SPIR_FUNC);
  for (User* user : body.users()) {
    if (auto* call = dyn_cast<CallInst>(user)) call->setCallingConv(CallingConv::SPIR_FUNC);
  }
}

void wrap(Function& body) {
  for (const char* list : {"name", "type", "base_type", "type_qual", "access_qual"}) {
    completeList(body, std::string("kernel_arg_") + list);
  }
  const auto parameters = to_vector(map_range(body.args(), parameterType));
  Function* kernel = Function::Create(FunctionType::get(body.getReturnType(), parameters, /*isVarArg=*/false),
                                      GlobalValue::ExternalLinkage, "", body.getParent());
  kernel->copyAttributesFrom(&body);
  kernel->copyMetadata(&body, 0);
  kernel->setSubprogram(nullptr);
  kernel->takeName(&body);
  body.setName(kKernelBodyPrefix + kernel->getName());
  demoteToFunction(body);

  IRBuilder<> builder(BasicBlock::Create(body.getContext(), "entry", kernel));
  SmallVector<Value*> arguments;
  for (auto [outer, inner] : zip(kernel->args(), body.args())) {
    Type* type = inner.getType();
    if (type->isAggregateType()) {
      outer.addAttr(Attribute::getWithByValType(body.getContext(), type));
      outer.addAttr(Attribute::getWithAlignment(body.getContext(), body.getDataLayout().getABITypeAlign(type)));
      arguments.push_back(builder.CreateLoad(type, &outer));
    } else {
      arguments.push_back(builder.CreateAddrSpaceCast(&outer, type));
    }
  }
  CallInst* call = builder.CreateCall(&body, arguments);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  call->setAttributes(body.getAttributes().removeFnAttributes(body.getContext()));
  builder.CreateRetVoid();
}

}  // namespace

void wrapKernels(Module& module) {
  for (Function* function : to_vector(make_pointer_range(module))) {
    if (isKernel(*function)) wrap(*function);
  }
}

}  // namespace lockstep
