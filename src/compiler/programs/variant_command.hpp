#pragma once

namespace lockstep {

/// `lockstep-compiler variant FILE KERNEL ...` shows what becomes of a kernel. Returns the exit status.
int runVariantCommand(int count, char** arguments);

}  // namespace lockstep
