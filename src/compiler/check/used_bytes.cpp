#include "compiler/check/used_bytes.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace lockstep {

using namespace llvm;

namespace {

constexpr unsigned kDeepestSearch = 8;

/// A component of a vector, or of none if it is undefined.
struct Component {
  const Value* vector = nullptr;
  unsigned index = 0;
};

unsigned widthOf(const Value& vector) {
  return cast<FixedVectorType>(vector.getType())->getNumElements();
}

/// Where `vector` has the component from, if it only moves it.
std::optional<Component> stepBack(Component component) {
  if (const auto* insert = dyn_cast<InsertElementInst>(component.vector)) {
    const auto* place = dyn_cast<ConstantInt>(insert->getOperand(2));
    if (place == nullptr || place->equalsInt(component.index)) return std::nullopt;
    return Component{insert->getOperand(0), component.index};
  }
  const auto* shuffle = dyn_cast<ShuffleVectorInst>(component.vector);
  if (shuffle == nullptr) return std::nullopt;
  const int source = shuffle->getMaskValue(component.index);
  if (source < 0) return Component{};
  const unsigned width = widthOf(*shuffle->getOperand(0));
  return Component{shuffle->getOperand(source / width), source % width};
}

/// Whether the store puts back what was just read there, or fills padding.
bool leavesAlone(const StoreInst& store, unsigned index) {
  Component component{store.getValueOperand(), index};
  while (const std::optional<Component> earlier = stepBack(component)) {
    component = *earlier;
    if (component.vector == nullptr) return true;
  }
  if (const auto* constant = dyn_cast<Constant>(component.vector)) {
    return index == 3 && isa_and_nonnull<UndefValue>(constant->getAggregateElement(component.index));
  }
  const auto* load = dyn_cast<LoadInst>(component.vector);
  if (load == nullptr || load == store.getValueOperand() || component.index != index ||
      load->getPointerOperand() != store.getPointerOperand() || load->getParent() != store.getParent()) {
    return false;
  }
  return std::none_of(load->getIterator(), store.getIterator(), std::mem_fn(&Instruction::mayWriteToMemory));
}

bool isUsed(Component component, unsigned depth) {
  if (depth == kDeepestSearch) return true;
  return any_of(component.vector->users(), [&](const User* user) {
    if (const auto* extract = dyn_cast<ExtractElementInst>(user)) {
      const auto* place = dyn_cast<ConstantInt>(extract->getIndexOperand());
      return place == nullptr || place->equalsInt(component.index);
    }
    if (const auto* store = dyn_cast<StoreInst>(user)) return !leavesAlone(*store, component.index);
    if (isa<InsertElementInst>(user)) {
      const auto* place = dyn_cast<ConstantInt>(user->getOperand(2));
      return place != nullptr && !place->equalsInt(component.index) && isUsed({user, component.index}, depth + 1);
    }
    if (!isa<ShuffleVectorInst>(user)) return true;
    return any_of(seq(widthOf(*user)), [&](unsigned index) {
      const Component source = stepBack({user, index}).value_or(Component{});
      return source.vector == component.vector && source.index == component.index && isUsed({user, index}, depth + 1);
    });
  });
}

}  // namespace

SmallVector<ByteRun, 2> usedBytes(Instruction& access) {
  Type* type = getLoadStoreType(&access);
  const uint64_t size = access.getDataLayout().getTypeStoreSize(type);
  const auto* vector = dyn_cast<FixedVectorType>(type);
  if (vector == nullptr) return {{0, size}};
  const auto* store = dyn_cast<StoreInst>(&access);
  const uint64_t step = size / vector->getNumElements();
  SmallVector<ByteRun, 2> runs;
  for (const unsigned index : seq(vector->getNumElements())) {
    if (store != nullptr ? leavesAlone(*store, index) : !isUsed({&access, index}, 0)) continue;
    if (runs.empty() || runs.back().offset + runs.back().size != index * step) runs.push_back({index * step, 0});
    runs.back().size += step;
  }
  return runs;
}

}  // namespace lockstep
