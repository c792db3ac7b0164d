#include "compiler/passes/lower_work_item_ids.hpp"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/sub_group_calls.hpp"
#include "compiler/check/lane_calls.hpp"
#include "compiler/passes/host_imports.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr StringLiteral kGlobalId = "__ls_global_id";
constexpr StringLiteral kLocalId = "__ls_local_id";
constexpr StringLiteral kLinearId = "__ls_local_linear_id";
constexpr StringLiteral kGroupId = "__ls_group_id";
constexpr StringLiteral kLocalSize = "__ls_local_size";

bool callsAny(Function& item, std::initializer_list<StringRef> names) {
  return any_of(names, [&](StringRef name) { return !callsTo(item, name).empty(); });
}

void limit(Argument& id, uint64_t end) {
  const unsigned width = id.getType()->getIntegerBitWidth();
  id.addAttr(Attribute::NoUndef);
  id.addAttr(Attribute::get(id.getContext(), Attribute::Range, ConstantRange(APInt(width, 0), APInt(width, end))));
}

class Ids {
 public:
  Ids(Function& item, Tiling tiling, const KnownLaunch& known)
      : item_(item),
        tiling_(tiling),
        known_(known),
        builder_(&*item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        launch_{builder_, param(item, Param::LaunchBlock)},
        type_(builder_.getIntNTy(known.has(kNarrowIds) ? 32 : 64)) {}

  Value* global(unsigned dim) {
    Value* origin = cast(launch_.globalOffset(dim));
    if (tiling_ != Tiling::Free)
      return add(add(multiply(group(dim), cast(launch_.localSize(dim))), origin), local(dim));
    if (!known_.has(kNarrowIds)) origin = add(origin, param(item_, Param::GroupX, dim));
    return add(origin, position(dim));
  }

  Value* local(unsigned dim) {
    if (tiling_ == Tiling::Groups) return position(dim);
    if (tiling_ == Tiling::Free) return builder_.CreateURem(position(dim), size(dim));
    Value* rest = position(0);
    for (unsigned inner = 0; inner < dim; ++inner) rest = builder_.CreateUDiv(rest, size(inner));
    const Extent sizes = known_.localSize();
    const bool isOutermost = std::all_of(sizes.begin() + dim + 1, sizes.end(), [](uint64_t size) { return size == 1; });
    return isOutermost ? rest : builder_.CreateURem(rest, size(dim));
  }

  /// Over the dimensions from `dim` on.
  Value* linear(unsigned dim) {
    if (tiling_ == Tiling::FlatGroups) return position(0);
    return dim == 2 ? local(dim) : add(multiply(linear(dim + 1), size(dim)), local(dim));
  }

  Value* group(unsigned dim) {
    return tiling_ == Tiling::Free ? builder_.CreateUDiv(position(dim), size(dim))
                                   : cast(param(item_, Param::GroupX, dim));
  }

  Value* size(unsigned dim) { return cast(launch_.sizeOfGroup(dim, param(item_, Param::GroupX, dim), known_)); }

  void replace(StringRef name, Value* (Ids::*compute)(unsigned)) {
    std::array<Value*, 3> ids{};
    // The calls go last: one of them may be where the builder inserts.
    for (CallInst* call : callsTo(item_, name)) {
      const uint64_t dim = call->arg_empty() ? 0 : llvm::cast<ConstantInt>(call->getArgOperand(0))->getZExtValue();
      if (ids.at(dim) == nullptr) ids[dim] = builder_.CreateZExt((this->*compute)(dim), call->getType(), "", true);
      call->replaceAllUsesWith(ids[dim]);
    }
  }

 private:
  Value* position(unsigned dim) { return cast(param(item_, Param::X, dim)); }
  Value* cast(Value* value) {
    if (value->getType()->getIntegerBitWidth() <= type_->getBitWidth())
      return builder_.CreateZExt(value, type_, "", true);
    return builder_.CreateTrunc(value, type_, "", true, true);
  }
  Value* add(Value* left, Value* right) { return builder_.CreateAdd(left, right, "", true, known_.has(kNarrowIds)); }
  Value* multiply(Value* left, Value* right) {
    return builder_.CreateMul(left, right, "", true, known_.has(kNarrowIds));
  }

  Function& item_;
  Tiling tiling_;
  const KnownLaunch& known_;
  IRBuilder<> builder_;
  LaunchReader launch_;
  IntegerType* type_;
};

/// A known range decides the guards that compare an id with the range's size.
void limitIds(Function& item, Tiling tiling, const KnownLaunch& known) {
  const Extent global = known.globalSize();
  const Extent local = known.localSize();
  for (unsigned dim = 0; dim < 3; ++dim) {
    uint64_t items = local[dim];
    if (tiling == Tiling::FlatGroups) items = dim == 0 ? local[0] * local[1] * local[2] : 1;
    if (tiling == Tiling::Free) items = global[dim] == 0 ? INT32_MAX : global[dim];
    Argument& position = *param(item, Param::X, dim);
    limit(position, items == 0 ? known.maxGroupSize() : items);
    if (items == 1) position.replaceAllUsesWith(Constant::getNullValue(position.getType()));
    if (!known.has(kNarrowIds)) continue;
    limit(*param(item, Param::GroupX, dim),
          divideCeil(global[dim] == 0 ? INT32_MAX : global[dim], std::max<uint64_t>(local[dim], 1)));
  }
}

}  // namespace

Tiling chooseTiling(const ItemFunction& item, const KnownLaunch& known) {
  Function& function = *item.function;
  if (any_of(instructions(function), isSubGroupCall)) return Tiling::FlatGroups;
  for (const auto [index, source] : enumerate(item.pointers)) {
    const bool isLocal = source.kind != PointerSource::Kind::Buffer;
    if (isLocal && !param(function, Param::FirstPointer, index)->use_empty()) return Tiling::Groups;
  }
  // The host knows which group a call comes from by the box that it is running.
  if (item.runsInOrder || callsHostImport(function) || hasLaneCalls(function)) return Tiling::Groups;
  if (callsAny(function, {kBarrierPrimitive})) return Tiling::Groups;
  if (!callsAny(function, {kLocalId, kLinearId, kGroupId, kLocalSize})) return Tiling::Free;
  // Dividing the position by the local size keeps its strides if that is a power of two, and is worth losing them if
  // the group could not fill a vector.
  constexpr uint64_t kNarrowGroup = 8;
  const Extent local = known.localSize();
  const bool divides = known.has(kNarrowIds) && known.has(kUniformGroups) && !is_contained(local, 0);
  return divides && (std::has_single_bit(local[0]) || local[0] < kNarrowGroup) ? Tiling::Free : Tiling::Groups;
}

void lowerWorkItemIds(Function& item, Tiling tiling, const KnownLaunch& known) {
  Ids ids(item, tiling, known);
  ids.replace(kGlobalId, &Ids::global);
  ids.replace(kLocalId, &Ids::local);
  ids.replace(kLinearId, &Ids::linear);
  ids.replace(kGroupId, &Ids::group);
  ids.replace(kLocalSize, &Ids::size);
  for (const StringRef name : {kGlobalId, kLocalId, kLinearId, kGroupId, kLocalSize}) {
    for (CallInst* call : callsTo(item, name)) call->eraseFromParent();
  }
  limitIds(item, tiling, known);
}

void useLocalIdsAsSlots(Function& item, Tiling tiling) {
  IRBuilder<> builder(&item.getEntryBlock().front());
  const LaunchReader launch{builder, param(item, Param::LaunchBlock)};
  const auto narrow = [&](Value* value) { return builder.CreateTrunc(value, builder.getInt32Ty()); };
  Value* slot = param(item, Param::X, tiling == Tiling::FlatGroups ? 0 : 2);
  for (unsigned dim = 2; tiling != Tiling::FlatGroups && dim-- > 0;) {
    slot = builder.CreateNSWAdd(builder.CreateNSWMul(slot, narrow(launch.localSize(dim))), param(item, Param::X, dim));
  }
  param(item, Param::Slot)->replaceAllUsesWith(slot);
  param(item, Param::SlotCount)->replaceAllUsesWith(narrow(launch.paddedGroupSize()));
}

}  // namespace lockstep
