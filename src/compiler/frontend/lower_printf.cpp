#include "compiler/frontend/lower_printf.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

#include "compiler/address_spaces.hpp"
#include "compiler/build_error.hpp"
#include "protocol/printf_record.hpp"

namespace lockstep {
namespace {

using namespace llvm;

class PrintfLowering {
 public:
  PrintfLowering(Module& module, std::vector<std::string>& strings)
      : module_(module), strings_(strings), builder_(module.getContext()) {}

  void lower(CallInst& call) {
    builder_.SetInsertPoint(&call);
    Value* format = stringIndex(call.getArgOperand(0));
    SmallVector<Value*> words{nullptr};
    for (Value* argument : drop_begin(call.args())) appendArgument(words, argument);
    static_assert(offsetof(PrintfRecordHeader, format) == 4);
    words[0] = builder_.CreateOr(builder_.CreateShl(format, 32), words.size());

    Value* record = reserve(words.size());
    Value* fits = builder_.CreateIsNotNull(record);
    call.replaceAllUsesWith(builder_.CreateSelect(fits, builder_.getInt32(0), builder_.getInt32(UINT32_MAX)));
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(fits, call.getIterator(), /*Unreachable=*/false));
    for (auto [index, word] : enumerate(words)) {
      builder_.CreateStore(word, builder_.CreateConstInBoundsGEP1_64(builder_.getInt64Ty(), record, index));
    }
    call.eraseFromParent();
  }

 private:
  Value* reserve(size_t words) {
    FunctionCallee callee =
        module_.getOrInsertFunction("__ls_printf_reserve", builder_.getPtrTy(kGlobalSpace), builder_.getInt64Ty());
    cast<Function>(callee.getCallee())->setCallingConv(CallingConv::SPIR_FUNC);
    CallInst* call = builder_.CreateCall(callee, builder_.getInt64(words));
    call->setCallingConv(CallingConv::SPIR_FUNC);
    return call;
  }

  Value* tag(PrintfKind kind, unsigned bits, unsigned elements) {
    return builder_.getInt64(
        std::bit_cast<uint64_t>(PrintfTag{kind, static_cast<uint8_t>(bits), static_cast<uint16_t>(elements)}));
  }

  void appendArgument(SmallVectorImpl<Value*>& words, Value* argument) {
    Type* type = argument->getType();
    Type* wordType = builder_.getInt64Ty();
    if (type->isPointerTy()) {
      words.append(
          {tag(PrintfKind::Pointer, 64, 2), builder_.CreatePtrToInt(argument, wordType), stringIndex(argument)});
      return;
    }
    const bool isFloat = type->isFPOrFPVectorTy();
    if ((!isFloat && !type->isIntOrIntVectorTy()) || type->getScalarSizeInBits() > 64) {
      throw BuildError("error: in function '" + builder_.GetInsertBlock()->getParent()->getName().str() +
                       "': printf prints only numbers, vectors and pointers");
    }
    const auto* vector = dyn_cast<FixedVectorType>(type);
    const unsigned count = vector ? vector->getNumElements() : 1;
    words.push_back(tag(isFloat ? PrintfKind::Float : PrintfKind::Integer, type->getScalarSizeInBits(), count));
    for (unsigned index = 0; index < count; ++index) {
      Value* element = vector ? builder_.CreateExtractElement(argument, index) : argument;
      if (isFloat) element = builder_.CreateFPExt(element, builder_.getDoubleTy());
      words.push_back(builder_.CreateZExtOrBitCast(element, wordType));
    }
  }

  /// The index of the string that `pointer` points to. One that is chosen at run time is found by its address.
  Value* stringIndex(Value* pointer) {
    StringRef text;
    if (getConstantStringInfo(pointer, text)) return intern(text);
    Value* index = builder_.getInt64(kUnknownPrintfString);
    // The pointers of plain C have no address space.
    if (!is_contained({kConstantSpace, kPrivateSpace}, pointer->getType()->getPointerAddressSpace())) return index;
    pointer = builder_.CreateAddrSpaceCast(pointer, builder_.getPtrTy(kConstantSpace));
    for (GlobalVariable& variable : module_.globals()) {
      const auto* data = variable.hasInitializer() ? variable.getInitializer() : nullptr;
      const bool isText =
          data && data->getType()->isArrayTy() && data->getType()->getArrayElementType()->isIntegerTy(8);
      if (!isText || variable.getAddressSpace() != kConstantSpace || !getConstantStringInfo(&variable, text)) continue;
      index = builder_.CreateSelect(builder_.CreateICmpEQ(pointer, &variable), intern(text), index);
    }
    return index;
  }

  Value* intern(StringRef text) {
    const auto [entry, isNew] = indices_.try_emplace(text, strings_.size());
    if (isNew) strings_.push_back(text.str());
    return builder_.getInt64(entry->second);
  }

  Module& module_;
  std::vector<std::string>& strings_;
  StringMap<size_t> indices_;
  IRBuilder<> builder_;
};

/// `callee` and every function that calls it, directly or not.
SetVector<const Function*> withCallers(const Function& callee) {
  SetVector<const Function*> functions;
  functions.insert(&callee);
  for (size_t next = 0; next < functions.size(); ++next) {
    for (const User* user : functions[next]->users()) {
      if (const auto* call = dyn_cast<CallInst>(user)) functions.insert(call->getFunction());
    }
  }
  return functions;
}

}  // namespace

void lowerPrintf(Module& module, ProgramInfo& program) {
  Function* printf = module.getFunction("printf");
  if (!printf || !printf->isDeclaration()) return;

  const SetVector<const Function*> printing = withCallers(*printf);
  for (KernelInfo& kernel : program.kernels) kernel.usesPrintf = printing.contains(module.getFunction(kernel.name));

  PrintfLowering lowering(module, program.printfFormats);
  for (User* user : make_early_inc_range(printf->users())) {
    if (auto* call = dyn_cast<CallInst>(user)) lowering.lower(*call);
  }
  if (printf->use_empty()) printf->eraseFromParent();
}

}  // namespace lockstep
