#include "core/storage.hpp"

#include <algorithm>

#include "core/host_memory.hpp"

namespace lockstep {

Storage::Storage(const Context& context, size_t bytes, Address hostBytes) : bytes_(bytes) {
  MemorySpace& firstSpace = context.devices().front()->memory();
  const auto sharesSpace = [&](const Ref<Device>& device) { return &device->memory() == &firstSpace; };
  if (std::ranges::all_of(context.devices(), sharesSpace)) homeSpace_ = &firstSpace;
  isAlwaysOnHost_ = homeSpace_ == &hostMemory();
  if (isAlwaysOnHost_) {
    if (hostBytes == nullptr) hostAllocation_ = hostMemory().allocate(bytes);
    homeAddress_ = hostBytes != nullptr ? hostBytes : hostAllocation_->address();
    return;
  }
  if (hostBytes != nullptr) copies_.push_back({&hostMemory(), nullptr, hostBytes, true});
  if (homeSpace_ != nullptr) homeAddress_ = copyIn(*homeSpace_).address;
}

Storage::Copy& Storage::copyIn(MemorySpace& space) {
  const auto found = std::ranges::find(copies_, &space, &Copy::space);
  if (found != copies_.end()) return *found;
  std::unique_ptr<Allocation> allocation = space.allocate(bytes_);
  Address address = allocation->address();
  return copies_.emplace_back(Copy{&space, std::move(allocation), address});
}

Address Storage::addressAway(MemorySpace& space) {
  const std::lock_guard lock(mutex_);
  return copyIn(space).address;
}

// All data goes by way of the host, which is the one space that every other can reach.
void Storage::refresh(Copy& stale) {
  const auto source = std::ranges::find(copies_, true, &Copy::isCurrent);
  if (source != copies_.end()) {
    Copy& host = copyIn(hostMemory());
    if (!host.isCurrent) source->space->transfer(host.address, source->address, bytes_);
    host.isCurrent = true;
    if (&stale != &host) stale.space->transfer(stale.address, host.address, bytes_);
  }
  stale.isCurrent = true;
}

Address Storage::move(MemorySpace& space, Access access) {
  const std::lock_guard lock(mutex_);
  Copy& wanted = copyIn(space);
  if (!wanted.isCurrent) refresh(wanted);
  if (access == Access::Write) {
    for (Copy& copy : copies_) copy.isCurrent = &copy == &wanted;
  }
  return wanted.address;
}

}  // namespace lockstep
