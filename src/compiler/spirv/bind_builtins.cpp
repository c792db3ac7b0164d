#include "compiler/spirv/bind_builtins.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/build_error.hpp"
#include "compiler/frontend/executable.hpp"
#include "compiler/library/builtin_library.hpp"

using namespace llvm;

namespace lockstep {
namespace {

/// A mangled function's name without its parameters; empty for any other.
StringRef baseName(StringRef symbol) {
  size_t length = 0;
  return symbol.consume_front("_Z") && !symbol.consumeInteger(10, length) ? symbol.take_front(length) : "";
}

/// The translator keeps images in the global address space, and has its own idea of some integers' widths.
Value* convert(IRBuilder<>& builder, Value* value, Type* type, const Function& builtin) {
  Type* given = value->getType();
  if (given == type) return value;
  if (given->isPointerTy() && type->isPointerTy()) return builder.CreateAddrSpaceCast(value, type);
  if (given->isIntegerTy() && type->isIntegerTy()) return builder.CreateZExtOrTrunc(value, type);
  throw BuildError("the SPIR-V module calls " + quotedName(builtin) + " with other types than it has");
}

Value* callBuiltin(IRBuilder<>& builder, Function& builtin, ArrayRef<Value*> given) {
  if (given.size() != builtin.arg_size()) {
    throw BuildError("the SPIR-V module calls " + quotedName(builtin) + " with the wrong number of arguments");
  }
  SmallVector<Value*> arguments;
  for (auto [value, parameter] : zip(given, builtin.args())) {
    arguments.push_back(convert(builder, value, parameter.getType(), builtin));
  }
  CallInst* call = builder.CreateCall(&builtin, arguments);
  call->setCallingConv(builtin.getCallingConv());
  call->setAttributes(builtin.getAttributes());
  return call;
}

/// OpSDot, OpUDot and OpSUDot, and their AccSat forms. Their factors are four bytes each, packed or not.
Value* dotProduct(IRBuilder<>& builder, CallInst& call, StringRef instruction) {
  const bool isUnsigned = instruction.starts_with("U");
  const char* symbol = isUnsigned                      ? "_Z21dot_4x8packed_uu_uintjj"
                       : instruction.starts_with("SU") ? "_Z20dot_4x8packed_su_intjj"
                                                       : "_Z20dot_4x8packed_ss_intjj";
  Function* builtin = declareBuiltin(*call.getModule(), symbol);
  Type* factor = call.getArgOperand(0)->getType();
  if (builtin == nullptr || factor->getPrimitiveSizeInBits() != 32 || factor->getScalarSizeInBits() == 16) {
    throw BuildError("the SPIR-V module has an integer dot product of something other than four bytes");
  }
  const auto packed = [&](unsigned index) {
    return builder.CreateBitCast(call.getArgOperand(index), builder.getInt32Ty());
  };
  Value* product = builder.CreateIntCast(callBuiltin(builder, *builtin, {packed(0), packed(1)}), call.getType(),
                                         /*isSigned=*/!isUnsigned);
  if (!instruction.contains("AccSat")) return product;
  return builder.CreateBinaryIntrinsic(isUnsigned ? Intrinsic::uadd_sat : Intrinsic::sadd_sat, product,
                                       call.getArgOperand(2));
}

/// Null if the call is to stay.
Value* expand(IRBuilder<>& builder, CallInst& call, StringRef name) {
  if (name == "mad" && call.arg_size() == 3 && call.getType()->isFPOrFPVectorTy()) {
    // Producers write a contracted sum so, and it must round as it does in a source.
    return builder.CreateIntrinsic(call.getType(), Intrinsic::fmuladd, SmallVector<Value*>(call.args()));
  }
  if (!name.consume_front("__spirv_") || call.arg_size() < 2) return nullptr;
  const StringRef instruction = name.split('_').first;
  if (instruction.starts_with("SDot") || instruction.starts_with("UDot") || instruction.starts_with("SUDot")) {
    return dotProduct(builder, call, instruction);
  }
  return nullptr;
}

/// An asynchronous copy may count in 32 bits, where OpenCL C has size_t.
std::string withWideCounts(std::string symbol) {
  constexpr StringLiteral kEvent = "9ocl_event";
  if (baseName(symbol) != "async_work_group_strided_copy" || !symbol.ends_with(kEvent)) return symbol;
  return symbol.replace(symbol.size() - kEvent.size() - 2, 2, "mm");
}

void bind(Function& declared, const std::string& symbol) {
  Function* builtin = declareBuiltin(*declared.getParent(), withWideCounts(symbol));
  for (User* user : make_early_inc_range(declared.users())) {
    auto* call = dyn_cast<CallInst>(user);
    if (call == nullptr || call->getCalledOperand() != &declared) continue;
    IRBuilder<> builder(call);
    Value* result = expand(builder, *call, baseName(symbol));
    if (result == nullptr && builtin == nullptr) continue;
    if (result == nullptr) result = callBuiltin(builder, *builtin, SmallVector<Value*>(call->args()));
    if (!call->use_empty()) call->replaceAllUsesWith(convert(builder, result, call->getType(), declared));
    call->eraseFromParent();
  }
}

}  // namespace

void bindBuiltins(Module& module) {
  // The translator's declarations give up their names to the library's.
  std::vector<std::pair<Function*, std::string>> declarations;
  for (Function& function : module) {
    if (!function.isDeclaration() || function.isIntrinsic()) continue;
    const std::string& symbol = declarations.emplace_back(&function, function.getName().str()).second;
    function.setName(symbol + ".spirv");
  }
  for (const auto& [function, symbol] : declarations) {
    bind(*function, symbol);
    if (function->use_empty()) {
      function->eraseFromParent();
    } else {
      function->setName(symbol);
    }
  }
}

}  // namespace lockstep
