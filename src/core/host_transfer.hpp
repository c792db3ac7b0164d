// Copies and fills in the host's memory. Large ones are shared among threads, and the largest bypass the caches.
#pragma once

#include "core/device.hpp"

namespace lockstep {

/// The two boxes are the same, or share no byte.
void copyOnHost(Pitched to, Pitched from, const Extent& size, unsigned maxThreads);

/// The pattern's size is a power of two up to kMaxTypeAlignment, and divides a row.
void fillOnHost(Pitched to, const Extent& size, std::span<const std::byte> pattern, unsigned maxThreads);

}  // namespace lockstep
