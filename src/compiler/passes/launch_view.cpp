#include "compiler/passes/launch_view.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

namespace lockstep {

using namespace llvm;

namespace {

constexpr uint64_t kWordBytes = sizeof(uint32_t);
constexpr uint64_t kGeometryEnd = offsetof(LaunchHeader, groupCount) + sizeof(Extent);

bool isInExtent(uint64_t offset, size_t start) {
  return offset >= start && offset < start + sizeof(Extent);
}

void forEachRead(Function& function, const Value* block, function_ref<void(LoadInst&, uint64_t, uint64_t)> visit) {
  const DataLayout& layout = function.getDataLayout();
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (load == nullptr) continue;
    APInt offset(64, 0);
    if (load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true) == block) {
      visit(*load, offset.getZExtValue(), layout.getTypeStoreSize(load->getType()));
    }
  }
}

Constant* knownValue(const LoadInst& load, uint64_t offset, uint64_t bytes, const KnownLaunch& known) {
  SmallVector<uint32_t, 2> words;
  for (uint64_t at = alignDown(offset, kWordBytes); at < offset + bytes; at += kWordBytes) {
    const std::optional<uint32_t> word = known.word(at);
    if (!word) return nullptr;
    words.push_back(*word);
  }
  return ConstantFoldLoadFromConst(ConstantDataArray::get(load.getContext(), words), load.getType(),
                                   APInt(64, offset % kWordBytes), load.getDataLayout());
}

Value* narrowRead(LoadInst& load, uint64_t offset, const KnownLaunch& known) {
  if (const std::optional<uint32_t> word = known.word(offset)) return ConstantInt::get(load.getType(), *word);
  IRBuilder<> builder(&load);
  LoadInst* narrow = builder.CreateLoad(builder.getInt32Ty(), load.getPointerOperand());
  const uint64_t least = isInExtent(offset, offsetof(LaunchHeader, globalOffset)) ? 0 : 1;
  const uint64_t most = isInExtent(offset, offsetof(LaunchHeader, localSize)) ? known.maxGroupSize() : INT32_MAX;
  narrow->setMetadata(LLVMContext::MD_range,
                      MDBuilder(load.getContext()).createRange(APInt(32, least), APInt(32, most + 1)));
  return builder.CreateZExt(narrow, load.getType(), "", true);
}

}  // namespace

KnownLaunch::KnownLaunch(const std::vector<KnownWord>& words, uint32_t facts, uint32_t maxGroupSize)
    : facts_(facts), maxGroupSize_(maxGroupSize) {
  for (const KnownWord& word : words) words_[word.offset] = word.value;
  for (uint64_t at = 0; has(kZeroOffset) && at < sizeof(Extent); at += kWordBytes) {
    words_[offsetof(LaunchHeader, globalOffset) + at] = 0;
  }
  const Extent global = globalSize();
  const Extent local = localSize();
  for (unsigned dim = 0; dim < 3; ++dim) {
    if (global[dim] == 0 || local[dim] == 0 || !has(kNarrowIds)) continue;
    words_[offsetof(LaunchHeader, groupCount) + (dim * sizeof(uint64_t))] = divideCeil(global[dim], local[dim]);
  }
}

std::optional<uint32_t> KnownLaunch::word(uint64_t offset) const {
  const auto found = words_.find(offset);
  return found == words_.end() ? std::nullopt : std::optional(found->second);
}

bool KnownLaunch::isNarrow(uint64_t offset) const {
  const bool isField = offset < kGeometryEnd && offset % sizeof(uint64_t) == 0;
  return isField && (has(kNarrowIds) || isInExtent(offset, offsetof(LaunchHeader, localSize)));
}

Extent KnownLaunch::extentAt(size_t offset) const {
  Extent extent{};
  for (uint64_t& size : extent) {
    if (isNarrow(offset)) size = word(offset).value_or(0);
    offset += sizeof size;
  }
  return extent;
}

Value* LaunchReader::address(uint64_t offset) const {
  return builder.CreateInBoundsPtrAdd(block, builder.getInt64(offset));
}

Value* LaunchReader::read(Type* type, uint64_t offset) const {
  return builder.CreateAlignedLoad(type, address(offset), commonAlignment(Align(kMaxTypeAlignment), offset));
}

Value* LaunchReader::sizeOfGroup(unsigned dim, Value* group, const KnownLaunch& known) const {
  Value* size = localSize(dim);
  if (known.has(kUniformGroups)) return size;
  return builder.CreateBinaryIntrinsic(Intrinsic::umin, size,
                                       builder.CreateSub(globalSize(dim), builder.CreateMul(group, size)));
}

Value* LaunchReader::paddedGroupSize() const {
  Value* items = builder.CreateMul(builder.CreateMul(localSize(0), localSize(1)), localSize(2));
  return builder.CreateAnd(builder.CreateAdd(items, builder.getInt64(kMaxTypeAlignment - 1)), ~(kMaxTypeAlignment - 1));
}

void markLaunchBlock(Argument& block, const KernelInfo& kernel) {
  AttrBuilder attributes(block.getContext());
  attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  block.addAttrs(attributes.addDereferenceableAttr(kernel.launchBlockSize).addAlignmentAttr(kMaxTypeAlignment));
}

void foldKnownWords(Function& function, const Value* block, const KnownLaunch& known) {
  forEachRead(function, block, [&](LoadInst& load, uint64_t offset, uint64_t bytes) {
    const bool narrows = load.getType()->isIntegerTy(64) && known.isNarrow(offset);
    if (Value* value = narrows ? narrowRead(load, offset, known) : knownValue(load, offset, bytes, known)) {
      load.replaceAllUsesWith(value);
      load.eraseFromParent();
    }
  });
}

void collectNumberWords(Function& function, const Value* block, const KernelInfo& kernel, Floats floats,
                        std::vector<uint32_t>& offsets) {
  const auto holdsAddress = [&](uint64_t offset) {
    const auto startsWithAddress = [&](const ArgInfo& argument) {
      const bool hasOne = argument.kind != ArgKind::Value && argument.kind != ArgKind::Sampler &&
                          argument.kind != ArgKind::LocalPointer;
      return hasOne && offset - argument.offset < sizeof(uint64_t);
    };
    return (offset >= kGeometryEnd && offset < offsetof(LaunchHeader, workDim)) ||
           any_of(kernel.args, startsWithAddress);
  };
  forEachRead(function, block, [&](LoadInst& load, uint64_t offset, uint64_t bytes) {
    if (load.getType()->isFPOrFPVectorTy() ? floats == Floats::Ignored : !load.getType()->isIntOrIntVectorTy()) return;
    for (uint64_t at = alignDown(offset, kWordBytes); at < offset + bytes; at += kWordBytes) {
      if (at < kernel.launchBlockSize && !holdsAddress(at) && !is_contained(offsets, at)) offsets.push_back(at);
    }
  });
}

}  // namespace lockstep
