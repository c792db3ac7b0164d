#include "compiler/check/value_ranges.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/shape_rules.hpp"

namespace lockstep {

using namespace llvm;
using namespace PatternMatch;

namespace {

constexpr unsigned kMostDepth = 64;
constexpr unsigned kMostWork = 8000;
/// A value about which only its number of bits is known may index a table if they are no more than this.
constexpr unsigned kTableBits = 16;

unsigned widthOf(const Value* value) {
  return value->getType()->getIntegerBitWidth();
}

bool isNumber(const Value* value) {
  return value->getType()->isIntegerTy() && hasStrides(*value->getType());
}

/// The same signed number, in its narrowest type.
const Value* unextended(const Value* value) {
  while (match(value, m_SExtLike(m_Value()))) value = cast<User>(value)->getOperand(0);
  return value;
}

}  // namespace

ValueRanges::ValueRanges(Function& region, Function& test)
    : region_(region),
      dominators_(region),
      loops_(dominators_),
      builder_(&test.getEntryBlock(), InstSimplifyFolder(test.getDataLayout())),
      copier_(&test.getEntryBlock()),
      uniforms_(copier_, Recomputer::Speculative),
      math_(builder_),
      scopes_(1) {
  for (auto [own, given] : zip(region.args(), test.args())) uniforms_.give(&own, &given);
  for (const unsigned dim : {0U, 1U}) {
    everywhere_[param(region, Param::X, dim)] = {
        builder_.CreateZExt(param(test, Param::X, dim), builder_.getInt64Ty()),
        builder_.CreateZExt(test.getArg(region.arg_size() + dim), builder_.getInt64Ty()), builder_.getTrue(), 31};
  }
}

bool ValueRanges::isUniform(const Value* value) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr) {
    return none_of(std::array{Param::X, Param::Y, Param::Slot, Param::SlotCount},
                   [&](Param own) { return value == param(region_, own); });
  }
  if (const auto found = isUniform_.find(value); found != isUniform_.end()) return found->second;
  const bool result =
      isPure(*instruction) && all_of(instruction->operand_values(), [&](const Value* used) { return isUniform(used); });
  return isUniform_[value] = result;
}

ValueRanges::Scope& ValueRanges::scopeOf(BasicBlock& block) {
  if (Scope* known = scopeOfBlock_.lookup(&block)) return *known;
  const DomTreeNode* above = dominators_.getNode(&block)->getIDom();
  if (above == nullptr) return scopes_.front();
  BasicBlock& from = *above->getBlock();
  Scope& scope = block.getSinglePredecessor() != nullptr ? scopeOfEdge(from, block) : scopeOf(from);
  return *(scopeOfBlock_[&block] = &scope);
}

ValueRanges::Scope& ValueRanges::scopeOfEdge(BasicBlock& from, const BasicBlock& to) {
  const auto* branch = dyn_cast<BranchInst>(from.getTerminator());
  if (branch == nullptr || branch->isUnconditional()) return scopeOf(from);
  return scopeWhere(branch->getCondition(), branch->getSuccessor(0) == &to, scopeOf(from));
}

ValueRanges::Scope& ValueRanges::scopeWhere(Value* condition, bool outcome, Scope& parent) {
  Value* left = nullptr;
  Value* right = nullptr;
  if (outcome ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    return scopeWhere(right, outcome, scopeWhere(left, outcome, parent));
  }
  if (match(condition, m_Not(m_Value(left)))) return scopeWhere(left, !outcome, parent);
  auto* comparison = dyn_cast<ICmpInst>(condition);
  if (comparison == nullptr || !isNumber(comparison->getOperand(0))) return parent;
  Scope*& scope = scopeOfCondition_[{condition, outcome, &parent}];
  if (scope != nullptr) return *scope;
  const CmpInst::Predicate predicate = outcome ? comparison->getPredicate() : comparison->getInversePredicate();
  left = comparison->getOperand(0);
  right = comparison->getOperand(1);
  scope = &scopes_.emplace_back();
  scope->parent = &parent;
  scope->facts.push_back({left, predicate, right});
  if (!isUniform(right)) scope->facts.push_back({right, CmpInst::getSwappedPredicate(predicate), left});
  return *scope;
}

Value* ValueRanges::isSkipped(Scope& scope) {
  if (scope.parent == nullptr) return builder_.getFalse();
  if (scope.skipped != nullptr) return scope.skipped;
  scope.skipped = isSkipped(*scope.parent);
  Value* tested = scope.facts.front().value;
  Interval range = rangeOf(tested, scope);
  if (isUniform(tested)) range = narrowed(range, tested, scope);
  if (range) {
    Value* isEmpty = builder_.CreateAnd(range.valid, builder_.CreateICmpSGT(range.low, range.high));
    scope.skipped = builder_.CreateOr(scope.skipped, isEmpty);
  }
  return scope.skipped;
}

Interval ValueRanges::rangeOf(Value* value, Scope& scope) {
  if (!isNumber(value)) return {};
  if (const auto* constant = dyn_cast<ConstantInt>(value)) return math_.constant(constant->getSExtValue());
  if (const auto found = scope.ranges.find(value); found != scope.ranges.end()) return found->second;
  if (depth_ == kMostDepth || ++work_ > kMostWork) return {};
  ++depth_;
  Interval range;
  if (const auto found = everywhere_.find(value); found != everywhere_.end()) {
    range = found->second;
  } else if (isUniform(value)) {
    range = everywhere_[value] = math_.point(uniforms_.compute(value));
  } else if (auto* phi = dyn_cast<PHINode>(value)) {
    range = everywhere_[value] = ofPhi(*phi);
  } else if (auto* instruction = dyn_cast<Instruction>(value)) {
    range = ofInstruction(*instruction, scope);
  }
  if (!isUniform(value)) range = narrowed(range, value, scope);
  --depth_;
  return scope.ranges[value] = range;
}

/// A value that is bounded on one side only stays unknown: no test of it could pass.
Interval ValueRanges::narrowed(Interval range, const Value* value, Scope& scope) {
  const unsigned width = widthOf(value);
  const bool wasUnknown = !range;
  value = unextended(value);
  for (Scope* link = &scope; link->parent != nullptr; link = link->parent) {
    for (const Fact& fact : link->facts) {
      const APInt* shift = nullptr;
      if (unextended(fact.value) == value) {
        apply(range, fact.predicate, rangeOf(fact.bound, *link->parent), width);
      } else if (fact.predicate == CmpInst::ICMP_ULT && match(fact.value, m_Add(m_Specific(value), m_APInt(shift)))) {
        // InstCombine's spelling of a test on both sides.
        const Interval bound = rangeOf(fact.bound, *link->parent);
        const Interval sums = math_.belowBoth(math_.sum(math_.atLeast(bound, 1), math_.constant(-1)), {});
        const Interval values = math_.difference(sums, math_.constant(shift->getSExtValue()));
        apply(range, CmpInst::ICMP_EQ, math_.fitting(values, widthOf(value)), width);
      }
    }
  }
  const bool isOpen = range.low == builder_.getInt64(minIntN(width)) || range.high == builder_.getInt64(maxIntN(width));
  return wasUnknown && isOpen ? Interval{} : range;
}

void ValueRanges::apply(Interval& range, CmpInst::Predicate predicate, Interval bound, unsigned width) {
  if (CmpInst::isUnsigned(predicate)) bound = math_.nonNegative(bound);
  if (!bound) return;
  range = math_.orAnything(range, width);
  const auto beyond = [&](Value* end, int64_t step) {
    return CmpInst::isStrictPredicate(predicate) ? builder_.CreateAdd(end, builder_.getInt64(step)) : end;
  };
  const auto raise = [&](Value* holds, Value* low) {
    range.low = builder_.CreateSelect(holds, math_.most(range.low, low), range.low);
  };
  if (predicate == CmpInst::ICMP_NE) {
    if (bound.low != bound.high) return;
    const auto isExcluded = [&](Value* end) {
      return builder_.CreateZExt(builder_.CreateAnd(bound.valid, builder_.CreateICmpEQ(end, bound.low)),
                                 end->getType());
    };
    range.low = builder_.CreateAdd(range.low, isExcluded(range.low));
    range.high = builder_.CreateSub(range.high, isExcluded(range.high));
    return;
  }
  const bool isBelow = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  if (isBelow || predicate == CmpInst::ICMP_EQ) {
    range.high = builder_.CreateSelect(bound.valid, math_.least(range.high, beyond(bound.high, -1)), range.high);
  }
  if (!CmpInst::isUnsigned(predicate)) {
    if (!isBelow) raise(bound.valid, beyond(bound.low, 1));
  } else if (isBelow) {
    raise(bound.valid, builder_.getInt64(0));
  } else {
    raise(builder_.CreateAnd(bound.valid, builder_.CreateIsNotNeg(range.low)), beyond(bound.low, 1));
  }
}

Interval ValueRanges::ofInstruction(Instruction& instruction, Scope& scope) {
  const unsigned width = widthOf(&instruction);
  if (auto* operation = dyn_cast<BinaryOperator>(&instruction)) {
    return math_.fitting(ofArithmetic(*operation, scope), width);
  }
  if (isa<MinMaxIntrinsic>(instruction)) return ofExtreme(instruction, scope);
  if (auto* select = dyn_cast<SelectInst>(&instruction)) {
    const Interval first = rangeOf(select->getTrueValue(), scopeWhere(select->getCondition(), true, scope));
    return math_.either(first, rangeOf(select->getFalseValue(), scopeWhere(select->getCondition(), false, scope)));
  }
  if (!isa<SExtInst, ZExtInst, TruncInst, FreezeInst>(instruction)) return {};
  Value* operand = instruction.getOperand(0);
  const Interval range = rangeOf(operand, scope);
  if (isa<TruncInst>(instruction)) return math_.fitting(range, width);
  if (!isa<ZExtInst>(instruction)) return range;
  if (!range && widthOf(operand) <= kTableBits)
    return math_.between(0, static_cast<int64_t>(maxUIntN(widthOf(operand))));
  return math_.nonNegative(range);
}

Interval ValueRanges::ofArithmetic(BinaryOperator& operation, Scope& scope) {
  const unsigned width = widthOf(&operation);
  const Interval left = rangeOf(operation.getOperand(0), scope);
  const Interval right = rangeOf(operation.getOperand(1), scope);
  const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(1));
  const auto shiftsBy = [&](Value* amount) { return builder_.CreateAnd(amount, width - 1); };
  const bool shiftsEvenly = right && right.low == right.high && isPowerOf2_32(width);
  switch (const unsigned opcode = operation.getOpcode()) {
    case Instruction::Add: return math_.sum(left, right);
    case Instruction::Sub: return math_.difference(left, right);
    case Instruction::Mul: return math_.product(left, right);
    case Instruction::Shl:
      if (!shiftsEvenly) return {};
      return math_.onlyIf(
          math_.product(left, math_.point(builder_.CreateShl(builder_.getInt64(1), shiftsBy(right.low)))), right.valid);
    case Instruction::LShr:
    case Instruction::AShr: {
      // The top bits of a hash.
      if (opcode == Instruction::LShr && constant != nullptr && width - constant->getZExtValue() - 1 < kTableBits) {
        return math_.between(0, static_cast<int64_t>(maxUIntN(width - constant->getZExtValue())));
      }
      if (!shiftsEvenly) return {};
      const Interval value = math_.onlyIf(opcode == Instruction::LShr ? math_.nonNegative(left) : left, right.valid);
      return IntervalMath::mapped(value, [&](Value* end) { return builder_.CreateAShr(end, shiftsBy(right.low)); });
    }
    case Instruction::UDiv: return math_.quotient(math_.nonNegative(left), right);
    case Instruction::SDiv: return math_.quotient(left, right);
    case Instruction::URem:
    case Instruction::SRem: {
      const Interval remainders = math_.sum(math_.atLeast(right, 1), math_.constant(-1));
      if (opcode == Instruction::URem) return math_.belowBoth(left, remainders);
      const Interval dividends = math_.nonNegative(left);
      return dividends ? math_.onlyIf(math_.belowBoth(dividends, remainders), dividends.valid) : Interval{};
    }
    case Instruction::And:
      if (constant != nullptr && constant->getValue().isNegatedPowerOf2()) {
        Interval rounded = IntervalMath::mapped(left, [&](Value* end) { return builder_.CreateAnd(end, right.low); });
        rounded.bits = std::max(rounded.bits, right.bits);
        return rounded;
      }
      // A mask of 31 bits or more is an extension, and says nothing of use.
      if (!left && constant != nullptr && constant->getValue().getActiveBits() >= 31) return {};
      return math_.belowBoth(left, right);
    case Instruction::Or:
      if (cast<PossiblyDisjointInst>(operation).isDisjoint()) return math_.sum(left, right);
      return math_.withBitsOf(left, right);
    case Instruction::Xor:
      if (constant != nullptr && constant->isMinusOne()) return math_.difference(right, left);
      return math_.withBitsOf(left, right);
    default: return {};
  }
}

Interval ValueRanges::ofExtreme(Instruction& call, Scope& scope) {
  const unsigned width = widthOf(&call);
  const Intrinsic::ID id = cast<IntrinsicInst>(call).getIntrinsicID();
  const Interval left = rangeOf(call.getOperand(0), scope);
  const Interval right = rangeOf(call.getOperand(1), scope);
  if (id == Intrinsic::umin) return math_.belowBoth(left, right);
  if (id == Intrinsic::umax) return math_.maximum(math_.nonNegative(left), math_.nonNegative(right));
  const auto extreme = [&](Intrinsic::ID which, const Interval& first, const Interval& second) {
    return which == Intrinsic::smin ? math_.minimum(first, second) : math_.maximum(first, second);
  };
  if (left && right) return extreme(id, left, right);
  // A clamp bounds any value.
  for (const unsigned side : {0U, 1U}) {
    const auto* inner = dyn_cast<MinMaxIntrinsic>(call.getOperand(side));
    if (inner == nullptr || !inner->isSigned() || inner->getIntrinsicID() == id) continue;
    const Interval first = rangeOf(inner->getLHS(), scope);
    const Interval bound = first ? first : rangeOf(inner->getRHS(), scope);
    return extreme(id, extreme(inner->getIntrinsicID(), math_.orAnything({}, width), bound), side == 0 ? right : left);
  }
  return {};
}

Interval ValueRanges::ofPhi(PHINode& phi) {
  if (loops_.isLoopHeader(phi.getParent())) {
    const Loop& loop = *loops_.getLoopFor(phi.getParent());
    const LoopBound bound = boundOf(loop);
    if (bound.counter == nullptr || bound.counter == &phi) return bound.values;
    const Interval step = stepTo(phi.getIncomingValueForBlock(loop.getLoopLatch()), phi, loop);
    const Interval start = startOf(phi, loop);
    return math_.fitting(math_.sum(start, math_.product(step, bound.repeats)), widthOf(&phi));
  }
  std::optional<Interval> all;
  for (const auto [value, block] : zip(phi.incoming_values(), phi.blocks())) {
    const Interval range = rangeOf(value, scopeOfEdge(*block, *phi.getParent()));
    if (!range) return {};
    all = all ? math_.either(*all, range) : range;
  }
  return all.value_or(Interval{});
}

Interval ValueRanges::startOf(PHINode& phi, const Loop& loop) {
  return rangeIn(phi.getIncomingValueForBlock(loop.getLoopPreheader()), *loop.getLoopPreheader());
}

/// What is added to `phi` on the way to `value`, if that is the same in each iteration.
Interval ValueRanges::stepTo(Value* value, const PHINode& phi, const Loop& loop) {
  if (value == &phi) return math_.constant(0);
  Value* earlier = nullptr;
  Value* term = nullptr;
  const bool subtracts = match(value, m_Sub(m_Value(earlier), m_Value(term)));
  if (!subtracts && !match(value, m_AddLike(m_Value(earlier), m_Value(term)))) return {};
  if (!subtracts && loop.isLoopInvariant(earlier)) std::swap(earlier, term);
  if (!loop.isLoopInvariant(term)) return {};
  const Interval added = rangeIn(term, *loop.getLoopPreheader());
  return math_.sum(stepTo(earlier, phi, loop), subtracts ? math_.negated(added) : added);
}

ValueRanges::LoopBound ValueRanges::boundOf(const Loop& loop) {
  if (const auto found = bounds_.find(&loop); found != bounds_.end()) return found->second;
  if (!loop.isLoopSimplifyForm()) return {};
  BasicBlock& latch = *loop.getLoopLatch();
  const Scope* outside = &scopeOf(*loop.getHeader());
  for (const Scope* link = &scopeOfEdge(latch, *loop.getHeader()); link != outside; link = link->parent) {
    for (Fact fact : link->facts) {
      if (loop.isLoopInvariant(fact.value)) {
        fact = {fact.bound, CmpInst::getSwappedPredicate(fact.predicate), fact.value};
      }
      if (!loop.isLoopInvariant(fact.bound)) continue;
      for (PHINode& phi : loop.getHeader()->phis()) {
        const bool isTested = is_contained({cast<Value>(&phi), phi.getIncomingValueForBlock(&latch)}, fact.value);
        const LoopBound bound = isTested ? boundFrom(fact, phi, loop) : LoopBound{};
        if (bound.values && bound.repeats) return bounds_[&loop] = bound;
      }
    }
  }
  return bounds_[&loop] = {};
}

/// `fact` holds whenever the loop goes round. One that counts down is mirrored.
ValueRanges::LoopBound ValueRanges::boundFrom(const Fact& fact, PHINode& counter, const Loop& loop) {
  const unsigned width = widthOf(&counter);
  Interval start = startOf(counter, loop);
  Interval step = stepTo(counter.getIncomingValueForBlock(loop.getLoopLatch()), counter, loop);
  Interval end = rangeIn(fact.bound, *loop.getLoopPreheader());
  if (CmpInst::isUnsigned(fact.predicate)) {
    start = math_.nonNegative(start);
    end = math_.nonNegative(end);
  }
  if (!start || !step || !end || fact.predicate == CmpInst::ICMP_EQ) return {};
  const bool meetsEnd = fact.predicate == CmpInst::ICMP_NE;
  const bool falls =
      meetsEnd ? match(step.low, m_Negative()) : ICmpInst::isGT(fact.predicate) || ICmpInst::isGE(fact.predicate);
  const auto mirrored = [&](const Interval& range) { return falls ? math_.negated(range) : range; };
  start = mirrored(start);
  end = mirrored(end);
  step = math_.atLeast(mirrored(step), 1);

  if (meetsEnd) {
    // It must not step over its end.
    const Interval distance = math_.atLeast(math_.difference(end, start), fact.value == &counter ? 0 : 1);
    if (!distance || !step || !isa<ConstantInt>(step.low) || step.low != step.high) return {};
    const bool stepsByOne = match(step.low, m_One());
    if (!stepsByOne && distance.low != distance.high) return {};
    end = math_.onlyIf(math_.onlyIf(end, distance.valid),
                       builder_.CreateIsNull(builder_.CreateURem(distance.low, step.low)));
  }
  // The most that passes the test, and the most that the counter is in a later iteration.
  const Interval passing = CmpInst::isNonStrictPredicate(fact.predicate) ? end : math_.sum(end, math_.constant(-1));
  const Interval later = fact.value == &counter ? math_.sum(passing, step) : passing;
  const Interval last = math_.maximum(start, later);
  const Interval stepped = math_.fitting(mirrored(math_.sum(math_.maximum(start, passing), step)), width);
  const Interval unwrapped = CmpInst::isUnsigned(fact.predicate) ? math_.nonNegative(stepped) : stepped;
  const Interval distance = math_.maximum(math_.difference(later, start), math_.constant(0));
  Interval repeats = math_.quotient(distance, step);
  if (!repeats || !last || !unwrapped) return {};
  repeats.low = builder_.getInt64(0);
  repeats = math_.onlyIf(repeats, unwrapped.valid);
  const Interval reached = math_.sum(start, math_.product(step, repeats));
  return {&counter, math_.fitting(mirrored(math_.minimum(reached, last)), width), repeats};
}

}  // namespace lockstep
