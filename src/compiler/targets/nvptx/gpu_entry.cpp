#include "compiler/targets/nvptx/gpu_entry.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/targets/nvptx/thread_plans.hpp"
#include "protocol/gpu_variant.hpp"

namespace lockstep {

using namespace llvm;

namespace {

using Registers = std::array<Intrinsic::ID, 3>;
constexpr Registers kThreadIndex{Intrinsic::nvvm_read_ptx_sreg_tid_x, Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                 Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr Registers kBlockIndex{Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                Intrinsic::nvvm_read_ptx_sreg_ctaid_z};

/// Knowing the block's size lets ptxas use all the registers that such a block can have.
void stateBlockSize(Function& entry, const GpuEntryPlan& plan) {
  const VariantTraits traits{.tilesFreely = plan.tiling == Tiling::Free,
                             .grain = plan.grain,
                             .itemsPerThread = {plan.gang.columns, plan.gang.rows, 1}};
  const Extent threads = threadsPerBlock(traits, {.localSize = plan.known.localSize()},
                                         plan.known.has(kUniformGroups) ? uint32_t{kUniformGroups} : 0);
  // Otherwise ptxas saves registers for threads that do not exist, and has few loads in flight.
  if (isSparse(plan.gang, plan.known)) entry.addFnAttr("nvvm.minctasm", "1");
  if (is_contained(threads, 0)) {
    entry.addFnAttr("nvvm.maxntid", std::to_string(kMaxGpuGroupSize));
  } else {
    entry.addFnAttr("nvvm.reqntid", formatv("{0},{1},{2}", threads[0], threads[1], threads[2]).str());
  }
}

Function* declareEntry(Module& module, const KernelInfo& kernel) {
  constexpr uint64_t kWidestAccess = 16;
  IRBuilder<> types(module.getContext());
  auto* type = FunctionType::get(types.getVoidTy(), {types.getPtrTy(), types.getPtrTy()}, false);
  Function* entry = Function::Create(type, GlobalValue::ExternalLinkage, gpuEntryName(kernel.name), module);
  entry->setCallingConv(CallingConv::PTX_Kernel);
  entry->setDoesNotThrow();
  entry->setConvergent();
  const auto passByValue = [&](unsigned index, uint64_t bytes, uint64_t alignment) {
    AttrBuilder attributes(module.getContext());
    attributes.addByValAttr(ArrayType::get(types.getInt8Ty(), bytes)).addAlignmentAttr(alignment);
    entry->getArg(index)->addAttrs(attributes.addAttribute(Attribute::ReadOnly).addAttribute("nvvm.grid_constant"));
  };
  passByValue(0, kernel.launchBlockSize, kWidestAccess);
  passByValue(1, sizeof(Extent), alignof(Extent));
  return entry;
}

class EntryBuilder {
 public:
  EntryBuilder(Function& entry, const GpuEntryPlan& plan)
      : entry_(entry),
        plan_(plan),
        builder_(ReturnInst::Create(entry.getContext(), BasicBlock::Create(entry.getContext(), "", &entry))),
        launch_{builder_, builder_.CreateAddrSpaceCast(entry.getArg(0), builder_.getPtrTy(kConstantSpace))} {
    for (unsigned index = 0; index < static_cast<unsigned>(Param::FirstPointer); ++index) {
      arguments_.push_back(Constant::getNullValue(plan.item.function->getArg(index)->getType()));
    }
  }

  void build() {
    bindMemory();
    if (plan_.tiling == Tiling::Free) {
      placeFreely();
    } else {
      placeInGroup();
    }
    if (plan_.gangFunction == nullptr) {
      builder_.CreateCall(plan_.item.function, arguments_);
    } else {
      runGang();
    }
  }

 private:
  Value*& argument(Param which, unsigned dim = 0) { return arguments_[static_cast<unsigned>(which) + dim]; }
  Value* narrow(Value* value) { return builder_.CreateTrunc(value, builder_.getInt32Ty()); }
  Value* read(Intrinsic::ID special) { return builder_.CreateIntrinsic(builder_.getInt32Ty(), special, {}); }
  Value* times(Value* value, uint64_t factor) {
    return builder_.CreateMul(value, ConstantInt::get(value->getType(), factor), "", true, true);
  }
  void goOnIf(Value* condition) {
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(condition, builder_.GetInsertPoint(), false));
  }

  Value* firstItem(unsigned dim) {
    return times(read(kThreadIndex[dim]), std::array{plan_.gang.columns, plan_.gang.rows, 1U}[dim]);
  }

  Value* blockIndex(unsigned dim) {
    Type* type = builder_.getIntNTy(plan_.known.has(kNarrowIds) ? 32 : 64);
    Value* first = builder_.CreateLoad(
        type, builder_.CreateInBoundsPtrAdd(entry_.getArg(1), builder_.getInt64(dim * sizeof(uint64_t))));
    return builder_.CreateNUWAdd(first, builder_.CreateZExt(read(kBlockIndex[dim]), type));
  }

  void bindMemory() {
    auto* shared = new GlobalVariable(*entry_.getParent(), ArrayType::get(builder_.getInt8Ty(), 0), false,
                                      GlobalValue::ExternalLinkage, nullptr, "local_memory", nullptr,
                                      GlobalValue::NotThreadLocal, kLocalSpace);
    shared->setAlignment(Align(kMaxTypeAlignment));
    argument(Param::LaunchBlock) = launch_.block;
    bindPointers(plan_.item, launch_, shared, arguments_);
    // Wide accesses need the alignment, which inlining would forget.
    for (const Argument& parameter :
         drop_begin(plan_.item.function->args(), static_cast<unsigned>(Param::FirstPointer))) {
      const MaybeAlign alignment = parameter.getParamAlign();
      if (alignment)
        builder_.CreateAlignmentAssumption(entry_.getDataLayout(), arguments_[parameter.getArgNo()],
                                           alignment->value());
    }
  }

  void placeFreely() {
    const Extent size = plan_.known.globalSize();
    Value* inside = builder_.getTrue();
    for (unsigned dim = 0; dim < 3; ++dim) {
      Value* origin = times(blockIndex(dim), plan_.grain[dim]);
      Value*& position = argument(Param::X, dim) = plan_.grain[dim] == 1 ? builder_.getInt32(0) : firstItem(dim);
      if (plan_.known.has(kNarrowIds)) {
        position = builder_.CreateNUWAdd(origin, position);
        ends_[dim] = narrow(launch_.globalSize(dim));
      } else {
        argument(Param::GroupX, dim) = origin;
        Value* rest = builder_.CreateSub(launch_.globalSize(dim), origin);
        ends_[dim] = narrow(builder_.CreateBinaryIntrinsic(Intrinsic::umin, rest, builder_.getInt64(plan_.grain[dim])));
      }
      const bool fits = plan_.grain[dim] == 1 || (size[dim] != 0 && size[dim] % plan_.grain[dim] == 0);
      if (!fits) inside = builder_.CreateAnd(builder_.CreateICmpULT(position, ends_[dim]), inside);
    }
    goOnIf(inside);
  }

  void placeInGroup() {
    for (unsigned dim = 0; dim < 3; ++dim) {
      Value* group = argument(Param::GroupX, dim) = builder_.CreateZExt(blockIndex(dim), builder_.getInt64Ty());
      ends_[dim] = narrow(launch_.sizeOfGroup(dim, group, plan_.known));
    }
    const bool isFlat = plan_.tiling == Tiling::FlatGroups;
    Value* linear = read(kThreadIndex[0]);
    if (!plan_.known.has(kUniformGroups)) {
      goOnIf(builder_.CreateICmpULT(linear, builder_.CreateMul(builder_.CreateMul(ends_[0], ends_[1]), ends_[2])));
      for (unsigned dim = 0; dim < 3 && !isFlat; ++dim) {
        argument(Param::X, dim) = builder_.CreateURem(linear, ends_[dim]);
        linear = builder_.CreateUDiv(linear, ends_[dim]);
      }
    } else if (isFlat) {
      Value* row = builder_.CreateAdd(builder_.CreateMul(read(kThreadIndex[2]), ends_[1]), read(kThreadIndex[1]));
      linear = builder_.CreateAdd(builder_.CreateMul(row, ends_[0]), linear);
    } else {
      for (unsigned dim = 0; dim < 3; ++dim) argument(Param::X, dim) = firstItem(dim);
    }
    if (isFlat) argument(Param::X) = linear;
  }

  void runGang() {
    SmallVector<Value*> withEnds = arguments_;
    withEnds.append({ends_[0], ends_[1]});
    if (!plan_.gangMayDecline) {
      builder_.CreateCall(plan_.gangFunction, withEnds);
      return;
    }
    const std::array<unsigned, 2> size{plan_.gang.columns, plan_.gang.rows};
    const auto left = [&](unsigned dim) { return builder_.CreateSub(ends_[dim], argument(Param::X, dim)); };
    const auto holds = [&](unsigned dim) { return builder_.CreateICmpUGE(left(dim), builder_.getInt32(size[dim])); };
    Value* inside = builder_.CreateAnd(holds(0), holds(1));
    BasicBlock* before = builder_.GetInsertBlock();
    Instruction* rest = &*builder_.GetInsertPoint();
    goOnIf(inside);
    CallInst* done = builder_.CreateCall(plan_.gangFunction, withEnds);
    builder_.SetInsertPoint(rest);
    PHINode* finished = builder_.CreatePHI(builder_.getInt1Ty(), 2);
    finished->addIncoming(builder_.getFalse(), before);
    finished->addIncoming(done, done->getParent());
    goOnIf(builder_.CreateNot(finished));

    for (const unsigned dim : {1U, 0U}) {
      Value* count = builder_.CreateBinaryIntrinsic(Intrinsic::umin, left(dim), builder_.getInt32(size[dim]));
      const auto [body, step] = SplitBlockAndInsertSimpleForLoop(count, builder_.GetInsertPoint());
      builder_.SetInsertPoint(body);
      argument(Param::X, dim) = builder_.CreateNUWAdd(argument(Param::X, dim), step);
    }
    builder_.CreateCall(plan_.item.function, arguments_);
  }

  Function& entry_;
  const GpuEntryPlan& plan_;
  IRBuilder<> builder_;
  LaunchReader launch_;
  SmallVector<Value*> arguments_;  ///< of the item function
  std::array<Value*, 3> ends_{};   ///< of X, Y and Z
};

}  // namespace

Function* makeGpuEntry(Module& module, const KernelInfo& kernel, const GpuEntryPlan& plan) {
  Function* entry = declareEntry(module, kernel);
  stateBlockSize(*entry, plan);
  EntryBuilder(*entry, plan).build();
  return entry;
}

}  // namespace lockstep
