// Runs work-items one after another. Barriers are right only for groups of one.
#include "compiler/targets/cpu/cpu_pipeline.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace lockstep {

CpuVariantTraits lowerForCpu(Module& module, const KernelInfo& kernel, const CpuVariantSpec& /*spec*/,
                             TargetMachine& machine, bool /*optimize*/) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  IRBuilder<> b(module.getContext());
  Function* body = module.getFunction(kernel.name);
  body->setLinkage(GlobalValue::InternalLinkage);
  Function* entry =
      Function::Create(FunctionType::get(b.getVoidTy(), {b.getPtrTy(), b.getPtrTy(), b.getPtrTy()}, false),
                       GlobalValue::ExternalLinkage, cpuEntryName(kernel.name), module);
  entry->setDoesNotThrow();
  const auto block = [&] { return BasicBlock::Create(module.getContext(), "", entry); };
  const auto at = [&](Value* base, uint64_t offset) { return b.CreateConstGEP1_64(b.getInt8Ty(), base, offset); };
  const auto word = [&](Value* base, uint64_t offset) { return b.CreateLoad(b.getInt64Ty(), at(base, offset)); };
  b.SetInsertPoint(block());
  Value* launch = entry->getArg(0);
  Value* arena = b.CreateAddrSpaceCast(entry->getArg(1), b.getPtrTy(3));
  uint64_t fixed = 8 * kMaxGroupSize + 128;
  std::vector<std::pair<GlobalVariable*, Value*>> locals;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != 3) continue;
    locals.emplace_back(&variable, at(arena, fixed));
    fixed += alignTo(module.getDataLayout().getTypeAllocSize(variable.getValueType()), 128);
  }
  std::vector<Value*> arguments;
  for (auto [info, argument] : zip(kernel.args, body->args())) {
    Value* slot = at(launch, info.offset);
    Type* type = argument.getType();
    if (info.kind == ArgKind::LocalPointer) {
      arguments.push_back(b.CreateGEP(b.getInt8Ty(), at(arena, fixed), word(slot, 0)));
    } else if (info.kind == ArgKind::Sampler) {
      arguments.push_back(b.CreateIntToPtr(b.CreateLoad(b.getInt32Ty(), slot), type));
    } else if (info.kind == ArgKind::Image || argument.hasByValAttr()) {
      arguments.push_back(b.CreateAddrSpaceCast(slot, type));
    } else {
      arguments.push_back(b.CreateLoad(type, slot));
    }
  }
  std::array<PHINode*, 3> ids{};
  for (int axis = 2; axis >= 0; --axis) {
    Value* begin = word(entry->getArg(2), 8 * axis);
    BasicBlock* before = b.GetInsertBlock();
    b.SetInsertPoint(b.CreateBr(block())->getSuccessor(0));
    (ids[axis] = b.CreatePHI(b.getInt64Ty(), 2))->addIncoming(begin, before);
  }
  CallInst* first = b.CreateCall(body, arguments);
  first->setAttributes(body->getAttributes());
  for (int axis = 0; axis < 3; ++axis) {
    Value* next = b.CreateAdd(ids[axis], b.getInt64(1));
    ids[axis]->addIncoming(next, b.GetInsertBlock());
    BasicBlock* after = block();
    b.CreateCondBr(b.CreateICmpULT(next, word(entry->getArg(2), 24 + 8 * axis)), ids[axis]->getParent(), after);
    b.SetInsertPoint(after);
  }
  b.CreateRetVoid();
  StripDebugInfo(module);
  for (SmallVector<CallBase*> calls{first}; !calls.empty();) {
    CallBase* call = calls.pop_back_val();
    InlineFunctionInfo inlined;
    if (!call->getCalledFunction()->isDeclaration()) InlineFunction(*call, inlined);
    append_range(calls, inlined.InlinedCallSites);
  }
  for (auto [variable, address] : locals) {
    convertUsersOfConstantsToInstructions({variable}, entry);
    variable->replaceUsesWithIf(address, [&](Use& use) {
      auto* user = dyn_cast<Instruction>(use.getUser());
      return user != nullptr && user->getFunction() == entry;
    });
  }
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    StringRef name = call != nullptr ? call->getCalledFunction()->getName() : "";
    if (!name.consume_front("__ls_")) continue;
    b.SetInsertPoint(call);
    Value* operand = call->arg_empty() ? nullptr : call->getArgOperand(0);
    Value* value = nullptr;
    if (name.ends_with("_id") || name == "local_size") {
      const uint64_t axis = cast<ConstantInt>(operand)->getZExtValue();
      Value* size = word(launch, 48 + 8 * axis);
      Value* group = b.CreateUDiv(ids[axis], size);
      if (name == "global_id") value = b.CreateAdd(ids[axis], word(launch, 24 + 8 * axis));
      if (name == "local_id") value = b.CreateURem(ids[axis], size);
      if (name == "group_id") value = group;
      if (name == "local_size") {
        value = b.CreateBinaryIntrinsic(Intrinsic::umin, size,
                                        b.CreateSub(word(launch, 8 * axis), b.CreateMul(group, size)));
      }
    }
    if (name == "launch_header") value = b.CreateAddrSpaceCast(launch, call->getType());
    if (name == "group_scratch") value = arena;
    if (name == "has_fma") value = b.getInt1(machine.getTargetFeatureString().contains("+fma"));
    if (name == "estimate_bits") value = b.getInt32(14);
    if (name == "sub_group_width") value = b.getInt32(kCpuSubGroupSize);
    if (name == "rsqrt_estimate") operand = b.CreateUnaryIntrinsic(Intrinsic::sqrt, operand);
    if (name.ends_with("_estimate")) value = b.CreateFDiv(ConstantFP::get(b.getFloatTy(), 1), operand);
    if (!call->use_empty())
      call->replaceAllUsesWith(value != nullptr ? value : Constant::getNullValue(call->getType()));
    call->eraseFromParent();
  }
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, "globaldce,function(sroa,early-cse,instsimplify,simplifycfg,adce)"));
  passes.run(module, modules);
  return {.arenaFixedBytes = fixed, .plan = "scalar loops"};
}

}  // namespace lockstep
