#include "compiler/targets/cpu/entry_point.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/recomputer.hpp"
#include "protocol/cpu_variant.hpp"

namespace lockstep {

using namespace llvm;

namespace {

Function* declareEntry(Module& module, const KernelInfo& kernel) {
  IRBuilder<> types(module.getContext());
  auto* type =
      FunctionType::get(types.getVoidTy(), {types.getPtrTy(kConstantSpace), types.getPtrTy(), types.getPtrTy()}, false);
  Function* entry = Function::Create(type, GlobalValue::ExternalLinkage, cpuEntryName(kernel.name), module);
  entry->setDoesNotThrow();
  markLaunchBlock(*entry->getArg(0), kernel);
  return entry;
}

class EntryBuilder {
 public:
  EntryBuilder(Function& entry, const EntryPlan& plan)
      : entry_(entry),
        plan_(plan),
        builder_(newBlock()),
        launch_{builder_, entry.getArg(0)},
        arguments_(static_cast<unsigned>(Param::FirstPointer)) {}

  void build() {
    bindMemory();
    std::array<Range, 3> box;
    for (unsigned dim = 0; dim < 3; ++dim) {
      const auto edge = [&](size_t offset) {
        return builder_.CreateLoad(
            builder_.getInt64Ty(),
            builder_.CreatePtrAdd(entry_.getArg(2), builder_.getInt64(offset + (dim * sizeof(uint64_t)))));
      };
      box[dim] = {edge(offsetof(Box, begin)), edge(offsetof(Box, end))};
    }
    if (plan_.tiling == Tiling::Free) {
      runFreely(box);
    } else {
      runGroups(box, 3);
    }
    builder_.CreateRetVoid();
  }

 private:
  struct Range {
    Value* begin = nullptr;
    Value* end = nullptr;
  };

  BasicBlock* newBlock() { return BasicBlock::Create(entry_.getContext(), "", &entry_); }
  Value*& argument(Param which, unsigned dim = 0) { return arguments_[static_cast<unsigned>(which) + dim]; }
  Value* narrow(Value* value) { return builder_.CreateTrunc(value, builder_.getInt32Ty()); }
  Value* least(Value* left, Value* right) { return builder_.CreateBinaryIntrinsic(Intrinsic::umin, left, right); }
  Value* plus(Value* value, uint64_t step) {
    return builder_.CreateNUWAdd(value, ConstantInt::get(value->getType(), step));
  }
  Value* saved(Param side, uint64_t offset) {
    return builder_.CreateInBoundsPtrAdd(argument(side), builder_.getInt64(offset));
  }

  /// The range is not empty.
  void loop(Range range, uint64_t step, function_ref<void(Value*)> body) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* header = builder_.CreateBr(newBlock())->getSuccessor(0);
    builder_.SetInsertPoint(header);
    PHINode* counter = builder_.CreatePHI(range.begin->getType(), 2);
    body(counter);
    Value* next = plus(counter, step);
    counter->addIncoming(range.begin, before);
    counter->addIncoming(next, builder_.GetInsertBlock());
    builder_.SetInsertPoint(
        builder_.CreateCondBr(builder_.CreateICmpULT(next, range.end), header, newBlock())->getSuccessor(1));
  }

  /// A loop that is known to run once is left out, so that its counter is a constant from the start.
  void steps(Range range, uint64_t step, uint64_t longest, function_ref<void(Value*)> body) {
    if (longest != 0 && longest <= step) return body(range.begin);
    loop(range, step, body);
  }

  void bindMemory() {
    for (const Param side : {Param::SavedIn, Param::SavedOut}) {
      AllocaInst* memory = builder_.CreateAlloca(ArrayType::get(builder_.getInt8Ty(), plan_.regions.savedBytes));
      memory->setAlignment(Align(kMaxTypeAlignment));
      argument(side) = memory;
    }
    Value* arena = argument(Param::Arena) = entry_.getArg(1);
    argument(Param::LaunchBlock) = launch_.block;
    argument(Param::Slot) = builder_.getInt32(0);
    Value* localEnd = bindPointers(plan_.item, launch_, arena, arguments_);
    argument(Param::ItemMemory) = localEnd;
  }

  void runFreely(const std::array<Range, 3>& box) {
    const bool narrowIds = plan_.known.has(kNarrowIds);
    longest_ = plan_.known.globalSize();
    for (const auto [dim, range] : enumerate(box)) {
      Value* origin = argument(Param::GroupX, dim) = narrowIds ? builder_.getInt64(0) : range.begin;
      field_[dim] = {narrow(builder_.CreateSub(range.begin, origin)), narrow(builder_.CreateSub(range.end, origin))};
    }
    runRegion(0);
  }

  void runGroups(const std::array<Range, 3>& box, unsigned dims) {
    if (dims == 0) return runGroup();
    const unsigned dim = dims - 1;
    Value* size = launch_.localSize(dim);
    Value* last = builder_.CreateUDiv(builder_.CreateSub(box[dim].end, builder_.getInt64(1)), size);
    loop({builder_.CreateUDiv(box[dim].begin, size), plus(last, 1)}, 1, [&](Value* group) {
      argument(Param::GroupX, dim) = group;
      runGroups(box, dim);
    });
  }

  void runGroup() {
    longest_ = plan_.known.localSize();
    for (unsigned dim = 0; dim < 3; ++dim) {
      field_[dim] = {builder_.getInt32(0), narrow(launch_.sizeOfGroup(dim, argument(Param::GroupX, dim), plan_.known))};
    }
    if (plan_.tiling == Tiling::FlatGroups) {
      field_[0].end = builder_.CreateMul(builder_.CreateMul(field_[0].end, field_[1].end), field_[2].end);
      field_[1].end = field_[2].end = builder_.getInt32(1);
      longest_ = {longest_[0] * longest_[1] * longest_[2], 1, 1};
    }
    runRegions();
  }

  void runRegions() {
    const std::vector<Region>& regions = plan_.regions.list;
    const bool mayPart = plan_.regions.itemsMayPart;
    const SmallVector<unsigned> allResumes = to_vector(seq<unsigned>(1, regions.size()));
    const auto clearFlags = [&](ArrayRef<unsigned> indices) {
      for (const unsigned index : indices) builder_.CreateStore(builder_.getInt8(0), saved(Param::SavedOut, index));
    };
    SmallVector<BasicBlock*> starts;
    for (size_t index = 0; index < regions.size(); ++index) starts.push_back(newBlock());
    BasicBlock* finish = newBlock();
    BasicBlock* dispatch = mayPart ? newBlock() : nullptr;
    if (mayPart) clearFlags(allResumes);
    builder_.CreateBr(starts.front());

    for (const auto [index, region] : enumerate(regions)) {
      builder_.SetInsertPoint(starts[index]);
      for (const Region::Input& input : region.inputs) {
        Value* source = saved(Param::SavedOut, input.offset);
        builder_.CreateStore(builder_.CreateLoad(input.type, source), saved(Param::SavedIn, input.offset));
        builder_.CreateStore(PoisonValue::get(input.type), source);
      }
      clearFlags(mayPart ? ArrayRef<unsigned>(SmallVector<unsigned, 1>{static_cast<unsigned>(index)})
                         : region.successors);
      runRegion(index);
      if (mayPart) {
        builder_.CreateBr(dispatch);
      } else if (region.mayFinish || region.successors.empty()) {
        goToFirstDue(region.successors, starts, finish);
      } else {
        goToFirstDue(ArrayRef(region.successors).drop_back(), starts, starts[region.successors.back()]);
      }
    }
    if (mayPart) {
      builder_.SetInsertPoint(dispatch);
      goToFirstDue(allResumes, starts, finish);
    }
    builder_.SetInsertPoint(finish);
  }

  void goToFirstDue(ArrayRef<unsigned> indices, ArrayRef<BasicBlock*> starts, BasicBlock* otherwise) {
    for (const unsigned index : indices) {
      Value* isDue = builder_.CreateIsNotNull(builder_.CreateLoad(builder_.getInt8Ty(), saved(Param::SavedOut, index)));
      builder_.SetInsertPoint(builder_.CreateCondBr(isDue, starts[index], newBlock())->getSuccessor(1));
    }
    builder_.CreateBr(otherwise);
  }

  /// Where the region's guard leaves nothing more to do. The first gang always runs: it leaves the uniform values.
  Value* guardedEnd(unsigned index) {
    const std::optional<GuardBound>& guard = plan_.code[index].guard;
    if (!guard) return field_[0].end;
    Recomputer recomputer(builder_, Recomputer::Speculative);
    for (auto [own, given] : zip(plan_.regions.list[index].function->args(), arguments_)) recomputer.give(&own, given);
    Value* bound = recomputer.compute(guard->bound);
    if (guard->isSigned)
      bound = builder_.CreateBinaryIntrinsic(Intrinsic::smax, bound, Constant::getNullValue(bound->getType()));
    bound = narrow(least(bound, builder_.CreateZExt(field_[0].end, bound->getType())));
    return guard->inclusive ? least(plus(bound, 1), field_[0].end) : bound;
  }

  Value* call(const GangCode& code, Value* x, Value* y) {
    argument(Param::X) = x;
    argument(Param::Y) = y;
    argument(Param::SlotCount) = builder_.getInt32(code.gang.size());
    SmallVector<Value*> arguments = arguments_;
    if (code.gang.size() > 1) arguments.append({field_[0].end, field_[1].end});
    return builder_.CreateCall(code.function, arguments);
  }

  Value* guardsPass(unsigned index, Range columns, Range rows) {
    argument(Param::X) = columns.begin;
    argument(Param::Y) = rows.begin;
    argument(Param::SlotCount) = builder_.getInt32(1);
    SmallVector<Value*> arguments = arguments_;
    for (Value* end : {columns.end, rows.end}) arguments.push_back(builder_.CreateSub(end, builder_.getInt32(1)));
    return builder_.CreateCall(plan_.regions.list[index].hoisted.test, arguments);
  }

  /// `allPass` is null, or the result of the region's hoisted test for the whole field.
  void runTile(unsigned index, Value* x, Value* y, Value* xEnd, Value* allPass) {
    const RegionCode& code = plan_.code[index];
    if (code.whole.function == nullptr || code.fallback.function == nullptr) {
      call(code.usual(), x, y);
      return;
    }
    const Gang tile = code.whole.gang;
    const Range columns{x, plus(x, tile.columns)};
    const Range rows{y, plus(y, tile.rows)};
    MDNode* likely = MDBuilder(entry_.getContext()).createBranchWeights(8, 1);
    BasicBlock* whole = newBlock();
    BasicBlock* fallback = newBlock();
    BasicBlock* done = newBlock();
    Value* inside = builder_.CreateICmpULE(columns.end, field_[0].end);
    if (tile.rows > 1) inside = builder_.CreateAnd(inside, builder_.CreateICmpULE(rows.end, field_[1].end));
    builder_.CreateCondBr(inside, whole, fallback, likely);
    builder_.SetInsertPoint(whole);
    if (allPass != nullptr) {
      BasicBlock* passed = newBlock();
      builder_.SetInsertPoint(builder_.CreateCondBr(allPass, passed, newBlock(), likely)->getSuccessor(1));
      builder_.CreateCondBr(guardsPass(index, columns, rows), passed, fallback, likely);
      builder_.SetInsertPoint(passed);
    }
    Value* accepted = call(code.whole, x, y);
    builder_.CreateCondBr(tile.size() == 1 ? builder_.getTrue() : accepted, done, fallback, likely);

    builder_.SetInsertPoint(fallback);
    const Gang gang = code.fallback.gang;
    steps({y, least(rows.end, field_[1].end)}, gang.rows, tile.rows, [&](Value* innerY) {
      steps({x, least(columns.end, xEnd)}, gang.columns, tile.columns,
            [&](Value* innerX) { call(code.fallback, innerX, innerY); });
    });
    builder_.CreateBr(done);
    builder_.SetInsertPoint(done);
  }

  void runRegion(unsigned index) {
    const RegionCode& code = plan_.code[index];
    const Gang tile = code.usual().gang;
    Value* xEnd = guardedEnd(index);
    steps(field_[2], 1, longest_[2], [&](Value* z) {
      argument(Param::Z) = z;
      const bool isTested = plan_.regions.list[index].hoisted.test != nullptr;
      Value* allPass = isTested ? guardsPass(index, field_[0], field_[1]) : nullptr;
      steps(field_[1], tile.rows, longest_[1], [&](Value* y) {
        steps({field_[0].begin, xEnd}, tile.columns, longest_[0],
              [&](Value* x) { runTile(index, x, y, xEnd, allPass); });
      });
    });
  }

  Function& entry_;
  const EntryPlan& plan_;
  IRBuilder<> builder_;
  LaunchReader launch_;
  SmallVector<Value*> arguments_;  ///< of the item function, as far as the enclosing loops have set them
  std::array<Range, 3> field_;     ///< the values of X, Y and Z to cover
  Extent longest_{};               ///< the most that the field spans, or 0 where that is not known
};

}  // namespace

Function* makeEntryPoint(Module& module, const KernelInfo& kernel, const EntryPlan& plan) {
  Function* entry = declareEntry(module, kernel);
  EntryBuilder(*entry, plan).build();
  return entry;
}

}  // namespace lockstep
