// Shapes and shuffles against evaluation item by item. The only tests here that need LLVM's headers.
#include <gtest/gtest.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Module.h>

#include <random>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/shape_analysis.hpp"
#include "compiler/passes/widen/shuffles.hpp"

namespace lockstep {
namespace {

using namespace llvm;

/// One for each item of a gang; empty where it is poison.
using Values = std::vector<std::optional<APInt>>;

testing::AssertionResult describes(const Shape& shape, const Values& values) {
  for (unsigned item = 0; item < values.size(); ++item) {
    const std::optional<APInt>& base = values[item & shape.varying];
    if (!base || !values[item]) continue;
    const unsigned width = base->getBitWidth();
    if (*values[item] != *base + APInt(64, shape.offset(item)).trunc(width)) {
      return testing::AssertionFailure() << "wrong stride at item " << item;
    }
    if ((*base ^ APInt(64, shape.residue).trunc(width)).countr_zero() < std::min(shape.knownBits, width)) {
      return testing::AssertionFailure() << "wrong residue at item " << item;
    }
  }
  return testing::AssertionSuccess();
}

class Seeded : public testing::Test {
 protected:
  unsigned below(size_t end) { return random_() % end; }

  template <class Items>
  auto pick(const Items& items) {
    return items[below(items.size())];
  }

  /// Often small, round, or next to a power of two.
  uint64_t number() {
    const uint64_t power = uint64_t{1} << pick(std::array{below(6), below(64), 7U, 31U});
    const uint64_t magnitude =
        pick(std::array<uint64_t, 6>{below(9), power, power - 1, power * below(9), power - below(9), random_()});
    return below(5) == 0 ? -magnitude : magnitude;
  }

 private:
  std::mt19937_64 random_{1};
};

class ShapeArithmetic : public Seeded {
 protected:
  static constexpr unsigned kBits = 4;
  static constexpr unsigned kItems = 1U << kBits;
  static constexpr unsigned kRounds = 2000;

  struct Sample {
    Shape shape;
    Values values;
  };

  Sample sample() {
    Sample result{{.varying = below(kItems) & below(kItems), .knownBits = pick(std::array{below(12), below(65)})}};
    Shape& shape = result.shape;
    const auto known = maskTrailingOnes<uint64_t>(shape.knownBits);
    shape.residue = number() & known;
    for (unsigned bit = 0; bit < kBits; ++bit) {
      if ((shape.varying >> bit & 1) == 0)
        shape.strides[bit] = pick(std::array<uint64_t, 4>{0, 1U << bit, 2, number()});
    }
    for (unsigned item = 0; item < kItems; ++item) {
      const unsigned first = item & shape.varying;
      result.values.emplace_back(item == first ? APInt(64, (number() & ~known) | shape.residue)
                                               : *result.values[first] + shape.offset(item));
    }
    return result;
  }

  static Values each(const std::function<APInt(unsigned)>& value) {
    Values values;
    for (unsigned item = 0; item < kItems; ++item) values.emplace_back(value(item));
    return values;
  }
};

TEST_F(ShapeArithmetic, EachOperationDescribesItsResult) {
  for (unsigned round = 0; round < kRounds; ++round) {
    SCOPED_TRACE(round);
    const Sample a = sample();
    const Sample b = sample();
    const uint64_t factor = number();
    const unsigned width = pick(std::array{8U, 16U, 32U});
    ASSERT_TRUE(describes(a.shape.plus(b.shape), each([&](unsigned i) { return *a.values[i] + *b.values[i]; })));
    ASSERT_TRUE(describes(a.shape.times(factor), each([&](unsigned i) { return *a.values[i] * factor; })));
    ASSERT_TRUE(describes(a.shape.truncated(width), each([&](unsigned i) { return a.values[i]->trunc(width); })));
    ASSERT_TRUE(describes(a.shape.madeVarying(below(kItems)), a.values));
    ASSERT_TRUE(describes(a.shape.joined(b.shape), a.values));
    ASSERT_TRUE(describes(a.shape.joined(b.shape), b.values));
  }
}

TEST_F(ShapeArithmetic, ItemsThatStayWithinLowBitsShareTheOthers) {
  unsigned claims = 0;
  for (unsigned round = 0; round < kRounds; ++round) {
    const auto [shape, values] = sample();
    const unsigned lowBits = below(12);
    if (!shape.staysWithin(lowBits)) continue;
    ++claims;
    for (unsigned item = 0; item < kItems; ++item) {
      ASSERT_TRUE(values[item]->lshr(lowBits) == values[item & shape.varying]->lshr(lowBits)) << "round " << round;
    }
  }
  EXPECT_GT(claims, kRounds / 50);
}

TEST(GangItems, RankInvertsTheEnumeration) {
  for (GangBits bits = 0; bits < 256; ++bits) {
    const auto items = itemsOver(bits);
    ASSERT_EQ(items.size(), 1U << std::popcount(bits));
    for (const auto [rank, item] : enumerate(items)) ASSERT_EQ(rankOver(bits, item | ~bits), rank);
  }
}

class ShapeRules : public Seeded {
 protected:
  /// Straight-line integer code over the ids and the uniform z.
  Function& randomItem() {
    constexpr unsigned kLength = 24;
    const SmallVector<Type*> parameters(static_cast<unsigned>(Param::FirstPointer), builder_.getInt32Ty());
    Function* item = Function::Create(FunctionType::get(builder_.getVoidTy(), parameters, false),
                                      GlobalValue::InternalLinkage, "item", module_);
    builder_.SetInsertPoint(BasicBlock::Create(context_, "", item));
    pool_ = {param(*item, Param::X), param(*item, Param::X), param(*item, Param::Y), param(*item, Param::Z)};
    while (pool_.size() < kLength) pool_.push_back(randomInstruction(pick(pool_)));
    builder_.CreateRetVoid();
    return *item;
  }

  /// Each instruction's values in a gang at a random place.
  DenseMap<const Value*, Values> evaluate(Function& item, Gang gang) {
    DenseMap<const Value*, Values> results;
    const std::array<uint64_t, 3> origin{number() * gang.columns, number() * gang.rows, number()};
    for (unsigned index = 0; index < gang.size(); ++index) {
      const std::array<uint64_t, 3> place{index % gang.columns, index / gang.columns, 0};
      DenseMap<const Value*, Constant*> known;
      for (unsigned dim = 0; dim < 3; ++dim)
        known[param(item, Param::X, dim)] = builder_.getInt32(origin[dim] + place[dim]);
      for (Instruction& instruction : drop_end(item.front())) {
        SmallVector<Constant*> operands;
        for (Value* operand : instruction.operand_values()) {
          operands.push_back(known.lookup_or(operand, dyn_cast<Constant>(operand)));
        }
        Constant* value = known[&instruction] = ConstantFoldInstOperands(&instruction, operands, item.getDataLayout());
        const auto* integer = dyn_cast<ConstantInt>(value);
        results[&instruction].push_back(integer == nullptr ? std::nullopt : std::optional(integer->getValue()));
      }
    }
    return results;
  }

 private:
  Value* operandOf(Type* type, bool mayVary) {
    Value* other = pick(pool_);
    if (mayVary && other->getType() == type) return other;
    return builder_.getInt(APInt(64, number()).trunc(type->getIntegerBitWidth()));
  }

  Value* randomInstruction(Value* value) {
    using I = Instruction;
    constexpr std::array kOperations{I::Add, I::Add, I::Sub, I::Mul, I::And, I::Or, I::Xor, I::UDiv, I::URem, I::SDiv};
    Type* type = value->getType();
    Value* other = operandOf(type, below(2) == 0);
    switch (below(8)) {
      case 0: return builder_.CreateIntCast(value, builder_.getIntNTy(8 << below(4)), below(2) == 0);
      case 1:
        return builder_.CreateBinOp(pick(std::array{I::Shl, I::LShr, I::AShr}), value,
                                    ConstantInt::get(type, below(8)));
      case 2: {
        constexpr unsigned kPredicates = CmpInst::LAST_ICMP_PREDICATE - CmpInst::FIRST_ICMP_PREDICATE + 1;
        const auto predicate = static_cast<CmpInst::Predicate>(CmpInst::FIRST_ICMP_PREDICATE + below(kPredicates));
        return builder_.CreateSelect(builder_.CreateICmp(predicate, value, other), operandOf(type, true),
                                     below(4) == 0 ? other : operandOf(type, true));
      }
      case 3: return builder_.CreateBinOp(pick(std::array{I::Sub, I::Shl, I::LShr, I::AShr}), other, value);
      default: return builder_.CreateBinOp(pick(kOperations), value, other);
    }
  }

  LLVMContext context_;
  Module module_{"", context_};
  IRBuilder<> builder_{context_};
  std::vector<Value*> pool_;
};

TEST_F(ShapeRules, ProvenShapesHoldForEveryItem) {
  constexpr unsigned kFunctions = 1500;
  unsigned affine = 0;
  for (unsigned round = 0; round < kFunctions; ++round) {
    Function& item = randomItem();
    const Gang gang{.lanes = 2, .columns = 2U << below(3), .rows = 1U << below(2)};
    const ShapeAnalysis shapes(item, gang, {});
    const DenseMap<const Value*, Values> values = evaluate(item, gang);
    for (const Instruction& instruction : drop_end(item.front())) {
      const Shape shape = shapes.shape(&instruction);
      affine += shape.affineBits() != 0 ? 1 : 0;
      const testing::AssertionResult holds = describes(shape, values.at(&instruction));
      if (holds) continue;
      std::string listing;
      raw_string_ostream(listing) << instruction << "\nof" << item;
      FAIL() << holds.message() << " of " << gang.columns << "x" << gang.rows << " in" << listing;
    }
    item.eraseFromParent();
  }
  EXPECT_GT(affine, kFunctions);
}

/// The builder folds shuffles of constants, so vectors that count their elements show where each one went.
class Shuffles : public Seeded {
 protected:
  Vectors counting(unsigned count, unsigned width) {
    Vectors vectors;
    for (unsigned first = 0; first < count * width; first += width) {
      vectors.push_back(ConstantDataVector::get(context_, to_vector(seq<uint32_t>(first, first + width))));
    }
    return vectors;
  }

  /// With -1 for poison.
  static std::vector<int> elements(ArrayRef<Value*> vectors) {
    std::vector<int> result;
    for (Value* vector : vectors) {
      for (unsigned index = 0; index < cast<FixedVectorType>(vector->getType())->getNumElements(); ++index) {
        const auto* element = dyn_cast<ConstantInt>(cast<Constant>(vector)->getAggregateElement(index));
        result.push_back(element == nullptr ? -1 : static_cast<int>(element->getZExtValue()));
      }
    }
    return result;
  }

  LLVMContext context_;
  IRBuilder<> builder_{context_};
};

TEST_F(Shuffles, PickElementsTakesEachFromItsPlace) {
  for (unsigned round = 0; round < 500; ++round) {
    const unsigned count = 1 + below(7);
    const unsigned width = 1U << below(5);
    std::vector<int> picks(1 + below(20));
    for (int& place : picks) place = static_cast<int>(below((count * width) + 1)) - 1;
    picks[below(picks.size())] = static_cast<int>(below(count * width));
    std::vector<int> picked = elements(pickElements(builder_, counting(count, width), picks));
    for (auto [wanted, got] : zip(picks, picked)) got = wanted < 0 ? wanted : got;
    ASSERT_EQ(picked, picks) << count << " vectors of " << width;
  }
}

TEST_F(Shuffles, SlicesAndRegroupingKeepTheOrder) {
  EXPECT_EQ(elements(sliceVector(builder_, counting(1, 4).front(), 2, 4)), (std::vector{2, 3, -1, -1}));
  for (unsigned round = 0; round < 100; ++round) {
    const Vectors vectors = counting(1 + below(7), 1U << below(5));
    const unsigned width = 1U << below(6);
    const Vectors regrouped = regroup(builder_, vectors, width);
    std::vector<int> expected = elements(vectors);
    expected.resize(alignTo(expected.size(), width), -1);
    ASSERT_EQ(regrouped.size() * width, expected.size());
    ASSERT_EQ(elements(regrouped), expected);
  }
}

TEST_F(Shuffles, RecordsBecomeFieldsAndBack) {
  for (const int count : {1, 2, 4, 8, 16}) {
    for (const int lanes : {2, 4, 8, 16}) {
      const Vectors records = counting(count, lanes);
      std::vector<int> expected;
      for (const int index : seq(count * lanes)) expected.push_back((index % lanes * count) + (index / lanes));
      const Vectors fields = recordsToFields(builder_, records);
      EXPECT_EQ(elements(fields), expected) << count << " fields, " << lanes << " lanes";
      EXPECT_EQ(elements(fieldsToRecords(builder_, fields)), elements(records));
    }
  }
}

}  // namespace
}  // namespace lockstep
