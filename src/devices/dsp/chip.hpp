#pragma once

#include "devices/dsp/core_scheduler.hpp"
#include "devices/dsp/launch_waiters.hpp"
#include "devices/dsp/msmc.hpp"
#include "devices/dsp/shared_heap.hpp"

namespace lockstep {

/// What a DSP device and its sub-devices share. It lives as long as the process.
struct Chip {
  Chip(const ChipModel& chipModel, CoreRange cores)
      : model(chipModel), coresInUse(cores), msmc(chipModel.msmcBytes), scheduler(chipModel) {}

  const ChipModel& model;
  const CoreRange coresInUse;
  Msmc msmc;
  SharedHeap ddrHeap;
  SharedHeap msmcHeap;
  CoreScheduler scheduler;
  LaunchWaiters waiters;
};

}  // namespace lockstep
