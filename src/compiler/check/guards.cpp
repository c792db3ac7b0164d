#include "compiler/check/guards.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/host_imports.hpp"
#include "protocol/check.hpp"

namespace lockstep {

using namespace llvm;
using namespace PatternMatch;

namespace {

CallInst* callUnseen(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  auto* type = FunctionType::get(result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
  auto* callee = cast<Function>(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type).getCallee());
  callee->setOnlyAccessesInaccessibleMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->addFnAttr(Attribute::NoMerge);
  return builder.CreateCall(callee, arguments);
}

bool alwaysPasses(const Guard& guard, const DataLayout& layout) {
  const auto rangeOf = [&](const Value* value) {
    return computeConstantRange(value, false)
        .intersectWith(ConstantRange::fromKnownBits(computeKnownBits(value, layout), false));
  };
  return match(guard.misalignment, m_Zero()) && rangeOf(guard.offset).icmp(CmpInst::ICMP_ULT, rangeOf(guard.limit));
}

/// What a suppressed instruction gives. A swap succeeds, so that a loop that retries it ends.
Constant* suppressedResult(const Instruction& instruction) {
  if (!isa<AtomicCmpXchgInst>(instruction)) return Constant::getNullValue(instruction.getType());
  auto* pair = cast<StructType>(instruction.getType());
  return ConstantStruct::get(pair, Constant::getNullValue(pair->getElementType(0)),
                             ConstantInt::getTrue(pair->getContext()));
}

class GuardLowering {
 public:
  explicit GuardLowering(Function& item) : item_(item), builder_(item.getContext()) {}

  void run(ArrayRef<CallInst*> guards) {
    for (CallInst* call : guards) {
      builder_.SetInsertPoint(call);
      const Guard guard = Guard::of(*call);
      passed_[call] = builder_.CreateAnd(builder_.CreateICmpULT(guard.offset, guard.limit),
                                         builder_.CreateIsNull(guard.misalignment));
    }
    followResults(guards);
    std::vector<Run> runs;
    for (BasicBlock& block : item_) collectRuns(block, runs);
    // Last first, so that a split moves few instructions.
    for (const Run& run : reverse(runs)) isCallTo(*run.members.front(), kGuardPrimitive) ? report(run) : suppress(run);
    for (CallInst* call : guards) removeGuard(*call);
  }

 private:
  /// A guard, or adjacent instructions that are suppressed together, such as the components of a vector.
  struct Run {
    Value* passed = nullptr;
    SmallVector<Instruction*, 4> members;
  };

  Value* passed(Value* value) {
    Value* known = passed_.lookup(value);
    return known != nullptr ? known : builder_.getTrue();
  }

  /// LLVM may have merged the addresses of two accesses, so the verdicts follow them through phis and selects.
  void followResults(ArrayRef<CallInst*> guards) {
    SetVector<Instruction*> dependents(guards.begin(), guards.end());
    for (size_t next = 0; next < dependents.size(); ++next) {
      if (next >= guards.size() && dependents[next]->mayReadOrWriteMemory()) continue;
      for (User* user : dependents[next]->users()) dependents.insert(cast<Instruction>(user));
    }
    SmallVector<PHINode*> phis;
    for (BasicBlock* block : ReversePostOrderTraversal(&item_)) {
      for (Instruction& instruction : *block) {
        if (!dependents.contains(&instruction) || passed_.contains(&instruction)) continue;
        builder_.SetInsertPoint(&instruction);
        if (auto* phi = dyn_cast<PHINode>(&instruction)) phis.push_back(phi);
        Value* verdict = verdictFor(instruction);
        (instruction.mayReadOrWriteMemory() ? suppressedUnless_ : passed_)[&instruction] = verdict;
      }
    }
    for (PHINode* phi : phis) {
      for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        cast<PHINode>(passed(phi))->addIncoming(passed(value), block);
      }
    }
  }

  Value* verdictFor(Instruction& instruction) {
    if (isa<PHINode>(instruction)) return builder_.CreatePHI(builder_.getInt1Ty(), instruction.getNumOperands());
    if (auto* select = dyn_cast<SelectInst>(&instruction)) {
      return builder_.CreateSelect(select->getCondition(), passed(select->getTrueValue()),
                                   passed(select->getFalseValue()));
    }
    Value* all = nullptr;
    for (Value* operand : instruction.operand_values()) {
      Value* own = passed_.lookup(operand);
      if (own != nullptr && own != all) all = all == nullptr ? own : builder_.CreateAnd(all, own);
    }
    return all;
  }

  /// Moves what only computes out from between the members of a run.
  void collectRuns(BasicBlock& block, std::vector<Run>& runs) {
    bool isOpen = false;
    for (Instruction& instruction : make_early_inc_range(block)) {
      if (isCallTo(instruction, kGuardPrimitive)) {
        runs.push_back({passed(&instruction), {&instruction}});
        isOpen = false;
      } else if (Value* verdict = suppressedUnless_.lookup(&instruction)) {
        if (!isOpen || runs.back().passed != verdict) runs.push_back({verdict, {}});
        runs.back().members.push_back(&instruction);
        isOpen = true;
      } else if (isOpen) {
        const auto isMember = [&](const Value* value) { return is_contained(runs.back().members, value); };
        isOpen = isPure(instruction) && none_of(instruction.operand_values(), isMember);
        if (isOpen) instruction.moveBefore(runs.back().members.front()->getIterator());
      }
    }
  }

  void report(const Run& run) {
    const Guard guard = Guard::of(*cast<CallInst>(run.members.front()));
    if (match(guard.site, m_SpecificInt(kSilentSite))) return;
    builder_.SetInsertPoint(SplitBlockAndInsertIfElse(run.passed, run.members.front(), false, likely()));
    callHook(builder_, kCheckFault, builder_.getVoidTy(),
             {guard.context, guard.site, guard.object, guard.offset, guard.size, guard.item[0], guard.item[1],
              guard.item[2]});
  }

  void suppress(const Run& run) {
    BasicBlock* before = run.members.front()->getParent();
    Instruction* end = SplitBlockAndInsertIfThen(run.passed, run.members.front(), false, likely());
    for (Instruction* member : run.members) member->moveBefore(end->getIterator());
    builder_.SetInsertPoint(end->getSuccessor(0)->begin());
    for (Instruction* member : run.members) {
      if (member->use_empty()) continue;
      PHINode* result = builder_.CreatePHI(member->getType(), 2);
      member->replaceUsesOutsideBlock(result, end->getParent());
      result->addIncoming(member, end->getParent());
      result->addIncoming(suppressedResult(*member), before);
    }
  }

  MDNode* likely() { return MDBuilder(item_.getContext()).createLikelyBranchWeights(); }

  Function& item_;
  IRBuilder<> builder_;
  DenseMap<const Value*, Value*> passed_;  ///< for each guard, and each value that is computed from one
  DenseMap<const Value*, Value*> suppressedUnless_;
};

}  // namespace

Guard Guard::of(const CallInst& call) {
  const auto at = [&](unsigned index) { return call.getArgOperand(index); };
  return {at(0), at(1), at(2), at(3), at(4), at(5), at(6), {at(7), at(8), at(9)}};
}

CallInst* Guard::create(IRBuilder<>& builder) const {
  return callUnseen(builder, kGuardPrimitive, builder.getInt64Ty(),
                    {offset, limit, misalignment, context, site, object, size, item[0], item[1], item[2]});
}

CallInst* callHook(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  CallInst* call = callUnseen(builder, name, result, arguments);
  markHostImport(*call->getCalledFunction(), ImportKind::Stateful);
  return call;
}

void removeGuard(CallInst& guard) {
  replaceAndRecursivelySimplify(&guard, Constant::getNullValue(guard.getType()));
  guard.eraseFromParent();
}

bool removePassingGuards(Function& item) {
  SmallVector<CallInst*> guards = callsTo(item, kGuardPrimitive);
  erase_if(guards, [&](const CallInst* guard) { return !alwaysPasses(Guard::of(*guard), item.getDataLayout()); });
  for (CallInst* guard : guards) removeGuard(*guard);
  return !guards.empty();
}

void lowerGuards(Function& item) {
  if (callsTo(item, kGuardPrimitive).empty()) return;
  removeUnreachableBlocks(item);
  GuardLowering(item).run(callsTo(item, kGuardPrimitive));
}

}  // namespace lockstep
