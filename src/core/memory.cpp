#include "core/memory.hpp"

#include <algorithm>

#include "core/host_memory.hpp"

namespace lockstep {
namespace {

MemorySpec withoutCopiedPointer(MemorySpec spec) {
  if ((spec.flags & CL_MEM_USE_HOST_PTR) == 0) spec.hostPointer = nullptr;
  return spec;
}

}  // namespace

Memory::Memory(Context& context, cl_mem_object_type type, size_t size, MemorySpec spec)
    : context_(context),
      type_(type),
      size_(size),
      spec_(withoutCopiedPointer(std::move(spec))),
      ownStorage_(std::in_place, context, size, static_cast<Address>(spec_.hostPointer)),
      storage_(&*ownStorage_) {}

Memory::Memory(Memory& parent, size_t offset, cl_mem_object_type type, size_t size, MemorySpec spec)
    : context_(parent.context_),
      parent_(parent),
      type_(type),
      size_(size),
      spec_(std::move(spec)),
      storage_(parent.storage_),
      storageOffset_(parent.storageOffset_ + offset) {
  if (parent.hostPointer() != nullptr) spec_.hostPointer = static_cast<Address>(parent.hostPointer()) + offset;
}

Memory::~Memory() {
  destructorCallbacks_.run();
}

Address Memory::hostAddress() const {
  return storage_->address(hostMemory()) + storageOffset_;
}

Address Memory::acquireOnHost(Access access) const {
  return storage_->acquire(hostMemory(), access) + storageOffset_;
}

void Memory::addMapping(void* pointer) {
  const std::lock_guard lock(mutex_);
  mappings_.push_back(pointer);
}

bool Memory::removeMapping(void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(mappings_, pointer);
  if (found == mappings_.end()) return false;
  mappings_.erase(found);
  return true;
}

cl_uint Memory::mapCount() const {
  const std::lock_guard lock(mutex_);
  return mappings_.size();
}

Buffer::Buffer(Context& context, size_t size, const MemorySpec& spec)
    : Memory(context, CL_MEM_OBJECT_BUFFER, size, spec) {
  if ((spec.flags & CL_MEM_COPY_HOST_PTR) != 0) {
    hostMemory().transfer(acquireOnHost(Access::Write), static_cast<Address>(spec.hostPointer), size);
  }
}

Buffer::Buffer(Buffer& parent, const cl_buffer_region& region, cl_mem_flags flags)
    : Memory(parent, region.origin, CL_MEM_OBJECT_BUFFER, region.size, {.flags = flags}) {}

}  // namespace lockstep
