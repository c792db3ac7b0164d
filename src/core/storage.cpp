#include "core/storage.hpp"

#include <algorithm>

#include "core/check/shadow/written_bytes.hpp"
#include "core/host_memory.hpp"
#include "core/launch.hpp"

namespace lockstep {

Storage::Storage(const Context& context, size_t bytes, Address hostBytes) : bytes_(bytes) {
  MemorySpace& firstSpace = context.devices().front()->memory();
  const auto sharesSpace = [&](const Ref<Device>& device) { return &device->memory() == &firstSpace; };
  if (std::ranges::all_of(context.devices(), sharesSpace)) homeSpace_ = &firstSpace;
  isAlwaysOnHost_ = homeSpace_ == &hostMemory();
  if (isAlwaysOnHost_) {
    if (hostBytes == nullptr) hostAllocation_ = hostMemory().allocate(bytes);
    homeAddress_ = hostBytes != nullptr ? hostBytes : hostAllocation_->address();
    if (hostBytes == nullptr) written_ = WrittenBytes::track(homeAddress_, bytes);
    return;
  }
  if (hostBytes != nullptr) copies_.push_back({&hostMemory(), nullptr, hostBytes, true});
  if (homeSpace_ != nullptr) homeAddress_ = copyIn(*homeSpace_).address;
}

Storage::Storage(MemorySpace& space, std::unique_ptr<Allocation> mirrored, Address address, size_t bytes)
    : bytes_(bytes), mirroredSpace_(&space) {
  copies_.push_back({&hostMemory(), nullptr, address});
  copies_.push_back({&space, std::move(mirrored), address});
}

Pitched Storage::Copy::box(const Mapping& part) const {
  return {address + part.offset, part.rowPitch, part.slicePitch, space != &hostMemory()};
}

Storage::Copy* Storage::findCopy(MemorySpace& space) {
  const MemorySpace* holder = mirroredSpace_ != nullptr && &space != &hostMemory() ? mirroredSpace_ : &space;
  const auto found = std::ranges::find(copies_, holder, &Copy::space);
  return found != copies_.end() ? &*found : nullptr;
}

Storage::Copy* Storage::findCurrent() {
  const auto found = std::ranges::find(copies_, true, &Copy::isCurrent);
  return found != copies_.end() ? &*found : nullptr;
}

Storage::Copy& Storage::copyIn(MemorySpace& space) {
  if (Copy* found = findCopy(space)) return *found;
  std::unique_ptr<Allocation> allocation = space.allocate(bytes_);
  Address address = allocation->address();
  return copies_.emplace_back(Copy{&space, std::move(allocation), address});
}

Address Storage::addressAway(MemorySpace& space) {
  const std::lock_guard lock(mutex_);
  return copyIn(space).address;
}

void Storage::transfer(const Copy& to, const Copy& from, const Mapping& part) {
  const bool toHost = to.space == &hostMemory();
  const profile::Span span(toHost ? profile::Activity::MoveToHost : profile::Activity::MoveToDevice,
                           volumeOf(part.size));
  (toHost ? from : to).space->transfer(to.box(part), from.box(part), part.size);
}

// All data goes by way of the host, which is the one space that every other can reach.
void Storage::refresh(Copy& stale) {
  if (const Copy* source = findCurrent()) {
    const Mapping whole{.size = {bytes_, 1, 1}};
    Copy& host = copyIn(hostMemory());
    if (!host.isCurrent) transfer(host, *source, whole);
    host.isCurrent = true;
    if (&stale != &host) transfer(stale, host, whole);
  }
  stale.isCurrent = true;
}

bool Storage::needsNoMove(MemorySpace& space) {
  const std::unique_lock lock(mutex_, std::try_to_lock);  // its holder may be in the middle of a move
  const Copy* copy = lock ? findCopy(space) : nullptr;
  return copy != nullptr && (copy->isCurrent || findCurrent() == nullptr);
}

void Storage::initialize(Pitched to, Pitched contents, const Extent& size) {
  const profile::Span span(profile::Activity::InitialCopy, volumeOf(size));
  traffic_.hostWrites(volumeOf(size));
  MemorySpace& space = homeSpace_ != nullptr ? *homeSpace_ : hostMemory();
  space.transfer({acquire(space, Access::Write), to.rowPitch, to.slicePitch, true}, contents, size);
  markAllWritten();
}

void Storage::markAllWritten() {
  if (isAlwaysOnHost_) markWritten(homeAddress_, bytes_);
}

void Storage::map(const Mapping& mapping) {
  if (isAlwaysOnHost_ && mapping.writes()) {
    markWritten({homeAddress_ + mapping.offset, mapping.rowPitch, mapping.slicePitch}, mapping.size);
  }
  if (isAlwaysOnHost_) return;
  const std::lock_guard lock(mutex_);
  ++mappingCount_;
  Copy& host = copyIn(hostMemory());
  const Copy* source = findCurrent();
  if (host.isCurrent || source == nullptr || mapping.flags == CL_MAP_WRITE_INVALIDATE_REGION) return;
  transfer(host, *source, mapping);
  host.isCurrent = volumeOf(mapping.size) == bytes_;
  if (host.isCurrent) isOnlyHomeCurrent_ = false;
}

void Storage::unmap(const Mapping& mapping) {
  if (isAlwaysOnHost_) return;
  const std::lock_guard lock(mutex_);
  --mappingCount_;
  if (!mapping.writes()) return;
  Copy& host = copyIn(hostMemory());
  if (findCurrent() == nullptr) host.isCurrent = true;
  for (const Copy& copy : copies_) {
    if (copy.isCurrent && &copy != &host) transfer(copy, host, mapping);
  }
}

Address Storage::move(MemorySpace& space, Access access) {
  const std::lock_guard lock(mutex_);
  Copy& wanted = copyIn(space);
  if (!wanted.isCurrent) refresh(wanted);
  if (access == Access::Write) {
    for (Copy& copy : copies_) copy.isCurrent = &copy == &wanted;
  }
  isOnlyHomeCurrent_ = &space == homeSpace_ && std::ranges::count(copies_, true, &Copy::isCurrent) == 1;
  return wanted.address;
}

}  // namespace lockstep
