// The reports of this process: each is printed once, and counted in a record for `lockstep check`.
#pragma once

#include <atomic>

#include "protocol/check_report.hpp"

namespace lockstep {

/// Prints the report, unless this or another process of the run has printed one with its key, and counts it.
void publish(const Report& report, uint64_t count = 1);

/// The count of a report about a leak, for the caller to raise and lower for as long as the process lives.
std::atomic_ref<int64_t> leakCount(Report report);

}  // namespace lockstep
