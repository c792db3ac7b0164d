#include "compiler/check/hoist_guards.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/check/guards.hpp"
#include "compiler/check/value_ranges.hpp"
#include "compiler/passes/llvm_passes.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr StringLiteral kTidyTest = "adce,early-cse,instcombine<no-verify-fixpoint>";
/// The accesses may now be merged and leave their loops.
constexpr StringLiteral kTidyRegion = "adce,early-cse<memssa>,loop-mssa(licm<allowspeculation>),adce";

Function* declareTest(Function& region) {
  LLVMContext& context = region.getContext();
  SmallVector<Type*> parameters(region.getFunctionType()->params());
  parameters.append(2, Type::getInt32Ty(context));
  Function* test = Function::Create(FunctionType::get(Type::getInt1Ty(context), parameters, false),
                                    GlobalValue::InternalLinkage, "passes", region.getParent());
  test->setDoesNotThrow();
  BasicBlock::Create(context, "", test);
  return test;
}

/// Null if the guard has to stay.
Value* passesEverywhere(CallInst& call, ValueRanges& ranges) {
  const Guard guard = Guard::of(call);
  BasicBlock& block = *call.getParent();
  if (!ranges.isUniform(guard.misalignment)) return nullptr;
  const Interval offset = ranges.rangeIn(guard.offset, block);
  const Interval limit = ranges.rangeIn(guard.limit, block);
  const Interval misalignment = ranges.rangeIn(guard.misalignment, block);
  if (!offset || !limit || !misalignment) return nullptr;
  IRBuilderBase& builder = ranges.builder();
  Value* passes =
      builder.CreateAnd({limit.valid, builder.CreateIsNull(misalignment.high), offset.valid,
                         builder.CreateIsNotNeg(offset.low), builder.CreateICmpSLT(offset.high, limit.low)});
  if (passes == builder.getFalse()) return nullptr;
  return passes == builder.getTrue() ? passes : builder.CreateOr(passes, ranges.isSkipped(block));
}

}  // namespace

HoistedGuards hoistGuards(Function& region, LlvmPasses& passes) {
  const SmallVector<CallInst*> guards = callsTo(region, kGuardPrimitive);
  if (guards.empty()) return {};
  Function* test = declareTest(region);
  ValueRanges ranges(region, *test);
  IRBuilderBase& builder = ranges.builder();
  Value* all = builder.getTrue();
  SmallVector<CallInst*> hoisted;
  for (CallInst* guard : guards) {
    if (Value* one = passesEverywhere(*guard, ranges)) {
      all = builder.CreateAnd(all, one);
      hoisted.push_back(guard);
    }
  }
  builder.CreateRet(all);
  if (hoisted.empty()) {
    test->eraseFromParent();
    return {};
  }
  ValueToValueMapTy copies;
  Function* copy = CloneFunction(&region, copies);
  for (CallInst* guard : hoisted) removeGuard(*cast<CallInst>(copies[guard]));
  passes.run(*test, kTidyTest);
  passes.run(*copy, kTidyRegion);
  return {copy, test};
}

}  // namespace lockstep
