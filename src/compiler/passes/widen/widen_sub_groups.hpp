#pragma once

#include "compiler/passes/widen/gang_values.hpp"

namespace lockstep {

/// Widens a call to a sub-group primitive. Each part of the gang is one sub-group.
void widenSubGroupCall(llvm::CallInst& call, const Mask& mask, GangValues& values);

}  // namespace lockstep
