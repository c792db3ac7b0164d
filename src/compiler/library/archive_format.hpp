// The built-in library as the compiler carries it: a 64-bit count, that many IndexEntry sorted by name hash, and the
// shards. A shard is the bitcode of a few neighbouring definitions, small enough to be opened in microseconds.
// Every definition has external linkage and a name of its own, so shards refer to each other through the index.
#pragma once

#include <cstdint>
#include <string_view>

#include "protocol/hash.hpp"

namespace lockstep {

struct IndexEntry {
  uint64_t nameHash;
  uint32_t shardOffset;  ///< from the end of the index
  uint32_t shardSize;
};

inline uint64_t symbolHash(std::string_view name) {
  return hashOf(name).low;
}

}  // namespace lockstep
