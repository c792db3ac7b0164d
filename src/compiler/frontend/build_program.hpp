#pragma once

#include "protocol/messages.hpp"

namespace lockstep {

ProgramReply answer(const CompileRequest& request);
ProgramReply answer(const LinkRequest& request);

}  // namespace lockstep
