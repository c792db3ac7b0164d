// Puts a fault into words.
#pragma once

#include "core/check/fault.hpp"
#include "protocol/check_report.hpp"
#include "protocol/kernel_info.hpp"

namespace lockstep {

/// The launch that a fault happened in.
struct FaultScene {
  const KernelInfo& kernel;
  const LaunchHeader& header;
};

Report describeFault(const Fault& fault, const FaultScene& scene);

}  // namespace lockstep
