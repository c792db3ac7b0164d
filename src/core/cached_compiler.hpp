// Compiles and links programs, asking the compiler only for what the cache lacks.
#pragma once

#include "protocol/messages.hpp"

namespace lockstep {

/// Fills in the request's working directory.
ProgramReply compileCached(CompileRequest request);

SpirvCheckReply checkCached(const SpirvCheckRequest& request);
ProgramReply linkCached(const LinkRequest& request);

}  // namespace lockstep
