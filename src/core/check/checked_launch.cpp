#include "core/check/checked_launch.hpp"

#include "core/check/known_memory.hpp"
#include "core/memory.hpp"
#include "protocol/cpu_variant.hpp"

namespace lockstep {
namespace {

CheckedObject objectBehind(const ArgInfo& arg, Memory* memory, const Launch& launch, size_t localBytes) {
  if (memory != nullptr) {
    CheckedObject object = globalObject(ObjectRole::Argument, memory->hostAddress(), memory->size(), memory->flags());
    object.memory = memory;
    return object;
  }
  if (arg.kind == ArgKind::LocalPointer) {
    return {.role = ObjectRole::Argument, .space = CheckSpace::Local, .size = localBytes};
  }
  if (arg.kind != ArgKind::GlobalPointer && arg.kind != ArgKind::ConstantPointer) return {};
  uint64_t address = 0;
  std::memcpy(&address, launch.block + arg.offset, sizeof address);
  return findKnown(address);
}

}  // namespace

ObjectBounds boundsOf(const CheckedObject& object, uint32_t id) {
  if (object.role == ObjectRole::None) return {};
  return {object.begin, object.isReadable ? object.size : 0, object.isWritable ? object.size : 0, id};
}

CheckedLaunch::CheckedLaunch(const ProgramInfo& program, const KernelInfo& kernel, const Launch& launch,
                             std::span<const size_t> localBytes)
    : programVariableBytes_(program.globalVariableBytes),
      tally_({kernel, launch.header()}),
      shadow_(launch.header(), cpuSubGroupSize(kernel)) {
  for (size_t i = 0; i < kernel.args.size(); ++i) {
    const ArgInfo& arg = kernel.args[i];
    CheckedObject& object = arguments_.emplace_back(objectBehind(arg, launch.operands[i].get(), launch, localBytes[i]));
    if (object.role == ObjectRole::None) continue;
    object.role = ObjectRole::Argument;
    object.name = arg.name;
    if (arg.kind != ArgKind::ConstantPointer) continue;
    object.space = CheckSpace::Constant;
    object.isWritable = false;
  }
}

ObjectBounds CheckedLaunch::find(uint64_t address) {
  // Of several arguments over the same bytes, the one that allows the most.
  ObjectBounds best;
  for (uint32_t i = 0; i < arguments_.size(); ++i) {
    if (arguments_[i].space == CheckSpace::Local || !arguments_[i].contains(address)) continue;
    const ObjectBounds bounds = boundsOf(arguments_[i], i);
    if (bounds.readable + bounds.writable > best.readable + best.writable) best = bounds;
  }
  if (best.id != kNoObject) return best;

  const CheckedObject variables{
      .role = ObjectRole::ProgramVariables, .begin = header().programGlobals, .size = programVariableBytes_};
  if (variables.contains(address)) return admit(variables);
  const CheckedObject known = findKnown(address);
  if (known.role == ObjectRole::None) return {};
  for (uint32_t i = 0; i < arguments_.size(); ++i) {
    if (arguments_[i].begin == known.begin && arguments_[i].size == known.size) return boundsOf(arguments_[i], i);
  }
  return admit(known);
}

ObjectBounds CheckedLaunch::admit(const CheckedObject& object) {
  const std::scoped_lock lock(mutex_);
  const auto [place, isNew] =
      otherIds_.try_emplace({object.begin, object.size, object.role}, kFirstLaunchObject + others_.size());
  if (isNew) others_.push_back(object);
  return boundsOf(object, place->second);
}

CheckedObject CheckedLaunch::objectOf(uint32_t id, const CheckTraits& traits) const {
  if (id == kNoObject) return {};
  if (id < arguments_.size()) return arguments_[id];
  if (id >= kFirstLaunchObject) {
    const std::shared_lock lock(mutex_);
    return others_[id - kFirstLaunchObject];
  }
  const CheckVariable& variable = traits.variables[id - arguments_.size()];
  return {.role = ObjectRole::Variable,
          .name = variable.name,
          .space = variable.space,
          .begin = variable.space == CheckSpace::Global ? header().programGlobals + variable.offset : 0,
          .size = variable.size,
          .isWritable = variable.space != CheckSpace::Constant};
}

}  // namespace lockstep
