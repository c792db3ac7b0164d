// The chips that the DSP device can stand for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lockstep {

struct ChipModel {
  std::string_view key;  ///< follows `dsp:` in LOCKSTEP_DEVICES
  std::string_view name;
  uint32_t cores;
  uint32_t megahertz;
  uint32_t localBytes;  ///< the L2 of one core that kernels can use, at the default size of the cache
  uint32_t msmcBytes;
  uint32_t maxL2CacheBytes;
  uint32_t edmaChannels;  ///< of one core
};

inline constexpr std::array<ChipModel, 5> kChipModels{{
    {"am572x", "AM572x", 2, 750, 128 << 10, 1 << 20, 128 << 10, 32},
    {"66ak2h", "66AK2H", 8, 1000, 768 << 10, 6 << 20, 512 << 10, 15},
    {"66ak2l", "66AK2L", 4, 1000, 768 << 10, 2 << 20, 512 << 10, 15},
    {"66ak2e", "66AK2E", 1, 1000, 256 << 10, 2 << 20, 512 << 10, 15},
    {"66ak2g", "66AK2G", 1, 1000, 832 << 10, 1 << 20, 512 << 10, 16},
}};

/// The one with the most cores and on-chip memory.
inline constexpr std::string_view kDefaultChip = "66ak2h";

}  // namespace lockstep
