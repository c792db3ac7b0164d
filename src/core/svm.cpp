#include "core/svm.hpp"

#include <algorithm>

#include "core/check/api_checks.hpp"
#include "core/check/known_memory.hpp"
#include "core/check/shadow/written_bytes.hpp"
#include "core/host_memory.hpp"
#include "core/storage.hpp"

namespace lockstep {

constexpr const char* kNoun = "SVM allocation";

SvmHeap::SvmHeap(std::span<const Ref<Device>> devices) {
  for (const Ref<Device>& device : devices) {
    if (&device->memory() != &hostMemory()) deviceSpaces_.push_back(&device->memory());
  }
}

void* SvmHeap::allocate(size_t bytes, size_t alignment, cl_svm_mem_flags flags) {
  alignment = std::max(alignment, kMaxTypeAlignment);
  size_t room = bytes + alignment - kMaxTypeAlignment;
  const bool isMirrored = !deviceSpaces_.empty() && (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) == 0;
  Block block{isMirrored ? deviceSpaces_.front()->allocateMirrored(room, deviceSpaces_) : hostMemory().allocate(room),
              bytes};
  void* pointer = block.allocation->address();
  std::align(alignment, bytes, pointer, room);
  if (isMirrored) {
    block.mirrored = std::make_shared<Storage>(*deviceSpaces_.front(), std::move(block.allocation),
                                               static_cast<Address>(pointer), bytes);
  }
  block.known = makeKnown(globalObject(ObjectRole::Svm, pointer, bytes, flags));
  if (!isMirrored && (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) == 0) block.written = WrittenBytes::track(pointer, bytes);
  countHeld(kNoun, 1);
  const std::lock_guard lock(mutex_);
  blocks_.emplace(pointer, std::move(block));
  return pointer;
}

bool SvmHeap::free(void* pointer) {
  std::unique_lock lock(mutex_);
  const auto removed = blocks_.extract(pointer);
  lock.unlock();
  if (!removed.empty()) countHeld(kNoun, -1);
  return !removed.empty();
}

std::optional<std::span<std::byte>> SvmHeap::find(const void* pointer) const {
  const std::lock_guard lock(mutex_);
  const auto after = blocks_.upper_bound(pointer);
  if (after == blocks_.begin()) return std::nullopt;
  const auto& [start, block] = *std::prev(after);
  const std::span whole(static_cast<std::byte*>(const_cast<void*>(start)), block.bytes);
  if (pointer >= whole.data() + whole.size()) return std::nullopt;
  return whole;
}

std::pair<std::shared_ptr<Storage>, size_t> SvmHeap::findMirrored(const void* pointer) const {
  const auto whole = deviceSpaces_.empty() ? std::nullopt : find(pointer);
  if (!whole) return {};
  const std::lock_guard lock(mutex_);
  const auto found = blocks_.find(whole->data());
  if (found == blocks_.end() || !found->second.mirrored) return {};
  return {found->second.mirrored, static_cast<const std::byte*>(pointer) - whole->data()};
}

std::vector<std::shared_ptr<Storage>> SvmHeap::allMirrored() const {
  std::vector<std::shared_ptr<Storage>> storages;
  if (deviceSpaces_.empty()) return storages;
  const std::lock_guard lock(mutex_);
  for (const auto& [start, block] : blocks_) {
    if (block.mirrored) storages.push_back(block.mirrored);
  }
  return storages;
}

}  // namespace lockstep
