// How much of this machine the process may use.
#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace lockstep {

struct ResourceLimits {
  uint64_t processors = std::numeric_limits<uint64_t>::max();
  uint64_t memoryBytes = std::numeric_limits<uint64_t>::max();
};

/// The tightest limits of the process's control groups and their ancestors, of version 1 or 2.
/// `membership` is the text of /proc/self/cgroup, and `mount` is where the groups are mounted.
ResourceLimits controlGroupLimits(const std::string& membership, const std::string& mount);

/// The hardware, narrowed by the affinity mask and the control groups as they are at the first call.
const ResourceLimits& machineLimits();

/// The size of the largest cache.
uint64_t lastLevelCacheBytes();

/// The first page of a file under /proc or /sys; empty if it cannot be read.
std::string readSystemFile(const std::string& path);

}  // namespace lockstep
