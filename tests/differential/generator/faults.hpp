// Plants one fault in a kernel that is otherwise legal. It lands under the kernel's own control flow, where perhaps no
// work-item reaches it or a barrier cures it, so only an oracle can say what a checker must report.
#pragma once

#include "differential/generator/scope.hpp"

namespace lockstep::differential {

/// Declares the memory that the fault uses, and queues its statements. Only legal at the top level of the kernel.
void prepareFault(Scope& scope, Statements& out);
/// Perhaps appends the next of those statements.
void offerPlaceForFault(const Scope& scope, Statements& out);
/// Completes the fault at the end of the kernel's body.
void finishFault(const Scope& scope, Statements& body);

}  // namespace lockstep::differential
