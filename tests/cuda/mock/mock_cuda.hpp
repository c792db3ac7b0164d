// A stand-in for NVIDIA's driver. It copies and fills at once, and only notes launches. Its device memory cannot be
// reached through device addresses, so a mix-up of the two sides crashes a test.
//
//   MOCK_CUDA_GPUS          how many it has; 1 by default
//   MOCK_CUDA_INIT          the result of cuInit
//   MOCK_CUDA_TRACE         if set, cuInit says on stderr that it is called
//   MOCK_CUDA_ARCHITECTURE  90 by default
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace lockstep::mock {

inline constexpr size_t kGpuBytes = size_t{1} << 30;
/// A GPU's UUID has this plus its number in every byte.
inline constexpr int kFirstUuidByte = 0xA0;

struct Launch {
  int gpu = 0;
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  unsigned sharedBytes = 0;
};

/// Those since the last call.
std::vector<Launch> takeLaunches();
int assemblyCount();

/// While held, no event is reached.
void holdStreams(bool holds);
/// From the next launch on, all fails as after a bad address.
void faultAtNextLaunch();
/// Undoes the fault, as no real driver can.
void recover();

}  // namespace lockstep::mock
