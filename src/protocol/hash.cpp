#include "protocol/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cinttypes>
#include <cstdio>
#include <cstring>

namespace lockstep {

Hash hashOf(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

std::string toHex(const Hash& hash) {
  std::string digits(2 * sizeof hash, '0');
  std::snprintf(digits.data(), digits.size() + 1, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
  return digits;
}

std::string withChecksum(std::string_view payload) {
  const Hash checksum = hashOf(payload);
  std::string bytes(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  bytes += payload;
  return bytes;
}

std::optional<std::string_view> checkedPayload(std::string_view bytes) {
  Hash checksum;
  if (bytes.size() < sizeof checksum) return std::nullopt;
  std::memcpy(&checksum, bytes.data(), sizeof checksum);
  bytes.remove_prefix(sizeof checksum);
  if (hashOf(bytes) != checksum) return std::nullopt;
  return bytes;
}

}  // namespace lockstep
