#include "compiler/check/place_guards.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/locate.hpp"
#include "compiler/check/guards.hpp"
#include "compiler/check/keep_faults.hpp"
#include "compiler/check/used_bytes.hpp"
#include "compiler/passes/host_imports.hpp"

namespace lockstep {

using namespace llvm;
using enum Whereabouts::Field;

namespace {

static_assert(static_cast<unsigned>(CheckSpace::Local) == kLocalSpace &&
              static_cast<unsigned>(CheckSpace::Generic) == kGenericSpace);

Value* readContext(Function& item, const KernelInfo& kernel) {
  Argument* block = param(item, Param::LaunchBlock);
  item.addDereferenceableParamAttr(block->getArgNo(), argumentBoundsOffset(kernel.launchBlockSize, kernel.args.size()));
  IRBuilder<> builder(&*item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  return LaunchReader{builder, block}.read(builder.getPtrTy(), checkContextOffset(kernel.launchBlockSize));
}

/// Clang writes a vector's components by reading the whole and putting it back.
bool onlyServesWrite(Instruction& access) {
  return isa<LoadInst>(access) && !access.use_empty() && usedBytes(access).empty();
}

}  // namespace

GuardPlacer::GuardPlacer(const ItemFunction& item, const KernelInfo& kernel, CheckTraits& traits)
    : item_(*item.function),
      traits_(traits),
      context_(readContext(item_, kernel)),
      provenance_(item, kernel, context_, traits) {
  item_.addFnAttr(Attribute::NullPointerIsValid);
  IRBuilder<> builder(cast<Instruction>(context_));
  const FunctionCallee primitive =
      item_.getParent()->getOrInsertFunction("__ls_global_id", builder.getInt64Ty(), builder.getInt32Ty());
  for (auto [dim, id] : enumerate(globalId_)) {
    CallInst* call = builder.CreateCall(primitive, builder.getInt32(dim));
    call->setDoesNotAccessMemory();
    id = call;
  }
}

SmallVector<GuardedAccess> GuardPlacer::run() {
  SmallVector<CallInst*> services;
  for (Instruction& instruction : instructions(item_)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && isStatefulImport(*call->getCalledOperand())) services.push_back(call);
  }
  SmallVector<GuardedAccess> accesses;
  SmallVector<CallInst*> guards;
  for (const MemoryAccess& access : memoryAccessesOf(item_)) {
    if (staysInPrivateVariable(access)) continue;
    const std::optional<Whereabouts> place = provenance_.find(access.pointer(), *access.instruction);
    if (!place) continue;
    if (access.writes()) provenance_.noteWrite(access.pointer());
    guards.push_back(guard(access, *place));
    accesses.push_back({access, static_cast<uint32_t>(traits_.sites.size() - 1), (*place)[Object]});
  }
  for (CallInst* service : services) announce(*service);
  for (const auto [access, call] : zip(accesses, guards)) {
    access.instruction->setOperand(access.operand,
                                   IRBuilder<>(access.instruction).CreatePtrAdd(access.pointer(), call));
  }
  return accesses;
}

uint32_t GuardPlacer::addSite(const Instruction& instruction, CheckSite site) {
  site.chain = locate(instruction);
  traits_.sites.push_back(std::move(site));
  return traits_.sites.size() - 1;
}

CallInst* GuardPlacer::guard(const MemoryAccess& access, const Whereabouts& place) {
  IRBuilder<> builder(access.instruction);
  Value* size = builder.CreateZExt(access.size, builder.getInt64Ty());
  const uint32_t site = addSite(
      *access.instruction, {.kind = access.kind,
                            .space = static_cast<CheckSpace>(access.pointer()->getType()->getPointerAddressSpace()),
                            .alignment = static_cast<uint32_t>(access.alignment.value()),
                            .size = isa<ConstantInt>(size) ? cast<ConstantInt>(size)->getZExtValue() : 0});
  const bool isSilent = onlyServesWrite(*access.instruction);
  Value* bytes = place[access.writes() || isSilent ? Writable : Readable];
  Value* offset = builder.CreateAdd(place[Offset], place[Start]);
  // Term by term, since the kernel's own part is mostly known to be zero.
  const uint64_t lowBits = access.alignment.value() - 1;
  Value* own = builder.CreateAnd(place[Offset], lowBits);
  Value* aligned = place.address != nullptr ? place.address : builder.CreateAdd(own, place[Start]);
  return Guard{
      .offset = offset,
      .limit = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, builder.CreateAdd(bytes, builder.getInt64(1)), size),
      .misalignment = builder.CreateAnd(aligned, lowBits),
      .context = context_,
      .site = builder.getInt32(isSilent ? kSilentSite : site),
      .object = builder.CreateTrunc(place[Object], builder.getInt32Ty()),
      .size = size,
      .item = globalId_}
      .create(builder);
}

void GuardPlacer::announce(CallInst& service) {
  SmallVector<std::pair<unsigned, Whereabouts>> pointers;
  for (const auto [index, argument] : enumerate(service.args())) {
    if (!argument->getType()->isPointerTy()) continue;
    const std::optional<Whereabouts> place = provenance_.find(argument, service);
    if (!place) continue;
    pointers.emplace_back(index, *place);
    provenance_.noteWrite(argument);
  }
  IRBuilder<> builder(&service);
  Value* site = builder.getInt32(addSite(service, {.kind = SiteKind::ServiceCall}));
  callHook(builder, kCheckCall, builder.getVoidTy(), {context_, site, globalId_[0], globalId_[1], globalId_[2]});
  for (const auto& [index, place] : pointers) {
    callHook(builder, kCheckCallPointer, builder.getVoidTy(),
             {context_, builder.getInt32(index), builder.CreateTrunc(place[Object], builder.getInt32Ty()),
              builder.CreateAdd(place[Offset], place[Start])});
  }
}

}  // namespace lockstep
