#pragma once

#include "protocol/messages.hpp"

namespace lockstep {

/// Carries BuildOptions::maxRegisters on each kernel of a program binary.
inline constexpr const char* kMaxRegistersAttribute = "lockstep-max-registers";

ProgramReply answer(const CompileRequest& request);
ProgramReply answer(const LinkRequest& request);

}  // namespace lockstep
