#include "core/memory.hpp"

#include <tuple>

#include "core/check/known_memory.hpp"
#include "core/host_memory.hpp"
#include "core/options.hpp"

namespace lockstep {
namespace {

MemorySpec withoutCopiedPointer(MemorySpec spec) {
  if ((spec.flags & CL_MEM_USE_HOST_PTR) == 0) spec.hostPointer = nullptr;
  return spec;
}

}  // namespace

Memory::Memory(Context& context, cl_mem_object_type type, size_t size, MemorySpec spec)
    : context_(context), type_(type), size_(size), spec_(withoutCopiedPointer(std::move(spec))) {
  auto* hostBytes = static_cast<Address>(spec_.hostPointer);
  if (hostBytes != nullptr) {
    std::tie(svmStorage_, storageOffset_) = context.svm().findMirrored(hostBytes);
  } else if ((spec_.flags & CL_MEM_USE_MSMC_TI) != 0) {
    onChip_ = context.onChipMemory()->allocate(size);
    hostBytes = onChip_->address();
  }
  storage_ = svmStorage_ ? svmStorage_.get() : &ownStorage_.emplace(context, size, hostBytes);
}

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

Buffer::Buffer(Context& context, size_t size, const MemorySpec& spec)
    : Memory(context, CL_MEM_OBJECT_BUFFER, size, spec) {
  if ((spec.flags & CL_MEM_COPY_HOST_PTR) != 0) {
    storage().initialize({}, {static_cast<Address>(spec.hostPointer)}, {size, 1, 1});
  }
  if (options().kernelChecks != 0)
    known_ = makeKnown(globalObject(ObjectRole::Buffer, hostAddress(), size, spec.flags));
}

Buffer::Buffer(Buffer& parent, const cl_buffer_region& region, cl_mem_flags flags)
    : Memory(parent, region.origin, CL_MEM_OBJECT_BUFFER, region.size, {.flags = flags}) {}

}  // namespace lockstep
