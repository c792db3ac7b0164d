#include "core/check/shadow/shadow_reporter.hpp"

#include "core/check/checked_call.hpp"
#include "core/check/shadow/launch_shadow.hpp"

namespace lockstep {
namespace {

Extent unflatten(uint64_t linear, const Extent& size) {
  return {linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]};
}

}  // namespace

Extent sizeOfGroup(const LaunchHeader& header, const Extent& group) {
  Extent size{};
  for (size_t dim = 0; dim < size.size(); ++dim) {
    size[dim] = std::min(header.localSize[dim], header.globalSize[dim] - group[dim] * header.localSize[dim]);
  }
  return size;
}

Extent ShadowReporter::globalIdOf(uint64_t group, uint64_t item) const {
  const LaunchHeader& header = call->launch().header();
  const Extent groupId = unflatten(group, header.groupCount);
  Extent id = unflatten(item, sizeOfGroup(header, groupId));
  for (size_t dim = 0; dim < id.size(); ++dim)
    id[dim] += header.globalOffset[dim] + groupId[dim] * header.localSize[dim];
  return id;
}

FaultAccess ShadowReporter::accessOf(Stamp stamp) const {
  LaunchShadow& shadow = call->launch().shadow();
  const StampLayout& layout = shadow.layout();
  return {.site = &shadow.site(stamp & kStampSite),
          .item = globalIdOf(layout.groupOf(stamp), layout.itemOf(stamp)),
          .hasItem = (stamp & kStampIsAsync) == 0};
}

uint64_t ShadowReporter::beginOf(uint32_t id) const {
  const CheckedObject object = call->objectOf(id);
  if (object.space != CheckSpace::Local) return object.begin;
  const std::vector<ArgInfo>& args = call->launch().kernel().args;
  if (id >= args.size()) return localVariables + call->traits().variables[id - args.size()].offset;
  uint64_t offset = 0;
  std::memcpy(&offset, call->block() + args[id].offset, sizeof offset);
  return localArguments + offset;
}

Fault ShadowReporter::faultAt(FaultKind kind, const LaneAccess& access) const {
  return {.kind = kind,
          .access = accessOf(access.stamp),
          .object = call->objectOf(access.object),
          .offset = static_cast<int64_t>(access.address - beginOf(access.object)),
          .size = access.size};
}

void ShadowReporter::race(const LaneAccess& access, Stamp earlier) const {
  Fault fault = faultAt(FaultKind::Race, access);
  fault.other = accessOf(earlier);
  // Which of the two came first is chance. The report is at the one that writes, or else at the later in the kernel.
  const auto rank = [](const FaultAccess& side) { return std::tuple(isWrite(side.site->kind), side.site, side.item); };
  if (rank(fault.access) < rank(*fault.other)) std::swap(fault.access, *fault.other);
  // A cell may be a part of the access. Its alignment mostly tells where the whole lies.
  if (const CheckSite& site = *fault.access.site; site.size != 0 && site.size <= site.alignment) {
    fault.offset -= fault.offset % site.alignment;
    fault.size = site.size;
  }
  call->launch().report(fault);
}

void ShadowReporter::unwrittenRead(const LaneAccess& access) const {
  call->launch().report(faultAt(FaultKind::UnwrittenRead, access));
}

void ShadowReporter::parting(const Parting& parting, Stamp now) const {
  const uint64_t group = call->launch().shadow().layout().groupOf(now);
  const FaultAccess waiting = call->accessAt(parting.site, globalIdOf(group, parting.waitingItem));
  FaultAccess other = call->accessAt(parting.otherSite.value_or(parting.site), globalIdOf(group, parting.otherItem));
  if (!parting.otherSite) other.action = "not reached";
  if (parting.otherSite == parting.site) other.action = "reached in another iteration";
  call->launch().report({.kind = FaultKind::DivergentBarrier,
                         .access = waiting,
                         .other = other,
                         .arrived = static_cast<uint32_t>(parting.arrivedCount),
                         .expected = static_cast<uint32_t>(parting.itemCount)});
}

}  // namespace lockstep
