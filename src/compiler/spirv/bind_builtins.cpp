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

/// The two members of the result of OpIAddCarry, OpISubBorrow, OpUMulExtended or OpSMulExtended.
std::array<Value*, 2> lowAndHigh(IRBuilder<>& builder, StringRef instruction, Value* left, Value* right) {
  Type* type = left->getType();
  if (instruction == "IAddCarry") {
    Value* sum = builder.CreateAdd(left, right);
    return {sum, builder.CreateZExt(builder.CreateICmpULT(sum, left), type)};
  }
  if (instruction == "ISubBorrow") {
    return {builder.CreateSub(left, right), builder.CreateZExt(builder.CreateICmpULT(left, right), type)};
  }
  const unsigned bits = type->getScalarSizeInBits();
  const auto* vector = dyn_cast<FixedVectorType>(type);
  const StringRef letters = instruction.starts_with("S") ? "csil" : "htjm";
  const std::string scalar = letters.substr(Log2_32(bits / 8), 1).str();
  const std::string parameters =
      vector != nullptr ? "Dv" + std::to_string(vector->getNumElements()) + '_' + scalar + "S_" : scalar + scalar;
  Function* mulHi = declareBuiltin(*builder.GetInsertBlock()->getModule(), "_Z6mul_hi" + parameters);
  if (mulHi == nullptr) throw BuildError("the SPIR-V module multiplies integers of a type that OpenCL lacks");
  return {builder.CreateMul(left, right), callBuiltin(builder, *mulHi, {left, right})};
}

/// The result is a structure, which some releases of the translator return through a first argument.
Value* extendedArithmetic(IRBuilder<>& builder, CallInst& call, StringRef instruction) {
  const unsigned first = call.arg_size() - 2;
  const auto [low, high] = lowAndHigh(builder, instruction, call.getArgOperand(first), call.getArgOperand(first + 1));
  Type* type = first == 0 ? call.getType() : StructType::get(low->getType(), high->getType());
  Value* pair = builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(type), low, 0), high, 1);
  return first == 0 ? pair : builder.CreateStore(pair, call.getArgOperand(0));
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
  if (is_contained({"IAddCarry", "ISubBorrow", "UMulExtended", "SMulExtended"}, instruction)) {
    return extendedArithmetic(builder, call, instruction);
  }
  return nullptr;
}

void bind(Function& declared, const std::string& symbol) {
  Function* builtin = declareBuiltin(*declared.getParent(), symbol);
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
