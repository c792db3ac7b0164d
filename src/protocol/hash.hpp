#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

/// XXH3's 128 bits: guards against accidents, not against an adversary.
struct Hash {
  uint64_t high = 0;
  uint64_t low = 0;
  auto operator<=>(const Hash&) const = default;
};

Hash hashOf(std::string_view bytes);

/// 32 lower-case digits.
std::string toHex(const Hash& hash);

/// Puts a checksum in front of `payload`.
std::string withChecksum(std::string_view payload);

/// The payload of withChecksum's result, or nothing if `bytes` are damaged.
std::optional<std::string_view> checkedPayload(std::string_view bytes);

}  // namespace lockstep
