#pragma once

#include <cstdint>
#include <string>

namespace lockstep {

/// If the files in `folder` take more than `maxBytes` of the disk, removes those that were used longest ago, until
/// an eighth is free. Any number of processes may do so at once. What cannot be read or removed is left.
void evictFrom(const std::string& folder, uint64_t maxBytes);

}  // namespace lockstep
