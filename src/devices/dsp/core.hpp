#pragma once

#include <atomic>

#include "devices/dsp/core_memory.hpp"
#include "devices/dsp/core_output.hpp"
#include "devices/dsp/edma.hpp"

namespace lockstep {

/// One C66x core. Only its own thread uses it, but for `stopFlag`.
struct Core {
  Core(const ChipModel& chip, uint32_t index) : number(index), edma(chip, index), memory(chip), output(index) {}

  const uint32_t number;
  Edma edma;
  CoreMemory memory;
  CoreOutput output;
  /// Not 0 once its kernel has to stop. Generated code reads it in every loop.
  alignas(64) std::atomic<uint32_t> stopFlag = 0;
};

}  // namespace lockstep
