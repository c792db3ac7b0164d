#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "core/opencl.hpp"
#include "protocol/launch_block.hpp"

namespace lockstep {

/// A box of a storage's bytes that the application has mapped.
struct Mapping {
  size_t offset = 0;
  size_t rowPitch = 0;
  size_t slicePitch = 0;
  Extent size{};
  cl_map_flags flags = 0;

  bool writes() const { return flags != CL_MAP_READ; }
};

/// The mappings whose unmap has not been enqueued, by the pointers that the application has for them.
class OpenMappings {
 public:
  void add(const void* pointer, const Mapping& mapping) {
    const std::lock_guard lock(mutex_);
    mappings_.emplace(pointer, mapping);
  }

  std::optional<Mapping> take(const void* pointer) {
    const std::lock_guard lock(mutex_);
    const auto found = mappings_.extract(pointer);
    return found.empty() ? std::nullopt : std::optional(found.mapped());
  }

  size_t count() const {
    const std::lock_guard lock(mutex_);
    return mappings_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::multimap<const void*, Mapping> mappings_;
};

}  // namespace lockstep
