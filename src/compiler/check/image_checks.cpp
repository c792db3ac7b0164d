#include "compiler/check/image_checks.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/check/guards.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Takes the image, whether it is written, the sampler's bits, the column, the row, the plane and the layer.
constexpr StringLiteral kMark = "check.image";
constexpr unsigned kFirstCoordinate = 3;
/// Of a sampler; all zero for CLK_ADDRESS_NONE.
constexpr uint32_t kAddressingBits = 0xE;

void mark(CallInst& call, StringRef name, bool writes) {
  const bool hasSampler = name.contains("ocl_sampler");
  Value* at = call.getArgOperand(hasSampler ? 2 : 1);
  if (!at->getType()->isIntOrIntVectorTy()) return;
  IRBuilder<> builder(&call);
  Value* zero = builder.getInt32(0);
  const auto component = [&](unsigned index) {
    return at->getType()->isVectorTy() ? builder.CreateExtractElement(at, index) : at;
  };
  const unsigned dimensions = name[name.find("ocl_image") + strlen("ocl_image")] - '0';
  SmallVector<Value*> arguments{call.getArgOperand(0), builder.getInt1(writes),
                                hasSampler ? builder.CreatePtrToInt(call.getArgOperand(1), zero->getType()) : zero};
  for (unsigned axis = 0; axis < 3; ++axis) arguments.push_back(axis < dimensions ? component(axis) : zero);
  // A read clamps the layer.
  arguments.push_back(writes && name.contains("_array") ? component(dimensions) : zero);
  builder.CreateCall(call.getModule()->getOrInsertFunction(kMark, FunctionType::get(builder.getVoidTy(), true)),
                     arguments);
}

void check(CallInst& note, size_t argument, const ArgInfo& image, GuardPlacer& placer) {
  IRBuilder<> builder(&note);
  const LaunchReader launch{builder, param(*note.getFunction(), Param::LaunchBlock)};
  const auto coordinate = [&](size_t axis) { return note.getArgOperand(kFirstCoordinate + axis); };
  Value* isOutside = builder.getFalse();
  for (size_t axis = 0; axis < 4; ++axis) {
    Value* size =
        launch.read(builder.getInt32Ty(), image.offset + offsetof(ImageDescriptor, width) + (axis * sizeof(uint32_t)));
    isOutside = builder.CreateOr(builder.CreateICmpUGE(coordinate(axis), size), isOutside);
  }
  Value* isUndefined =
      builder.CreateAnd(isOutside, builder.CreateIsNull(builder.CreateAnd(note.getArgOperand(2), kAddressingBits)));
  const bool writes = note.getArgOperand(1) == builder.getTrue();
  const uint32_t site = placer.addSite(note, {.kind = writes ? SiteKind::ImageWrite : SiteKind::ImageRead});
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(isUndefined, &note, false, MDBuilder(note.getContext()).createUnlikelyBranchWeights()));
  const auto& [x, y, z] = placer.globalId();
  callHook(builder, kCheckImageFault, builder.getVoidTy(),
           {placer.context(), builder.getInt32(site), builder.getInt32(argument), coordinate(0), coordinate(1),
            builder.CreateAdd(coordinate(2), coordinate(3)), x, y, z});
}

}  // namespace

void markImageAccesses(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    const StringRef name = call == nullptr ? "" : call->getCalledOperand()->getName();
    // A program's own overloads have a suffix.
    if (!name.contains("ocl_image") || name.contains('.')) continue;
    if (name.contains("read_image") || name.contains("write_image")) mark(*call, name, name.contains("write_image"));
  }
}

void checkImageAccesses(Function& item, const KernelInfo& kernel, GuardPlacer& placer) {
  for (CallInst* note : callsTo(item, kMark)) {
    APInt offset(64, 0);
    note->getArgOperand(0)->stripAndAccumulateConstantOffsets(item.getDataLayout(), offset, true);
    const auto image = std::ranges::find(kernel.args, offset.getZExtValue(), &ArgInfo::offset);
    if (image != kernel.args.end()) check(*note, image - kernel.args.begin(), *image, placer);
    note->eraseFromParent();
  }
}

}  // namespace lockstep
