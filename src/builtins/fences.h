// A fence that names a single thread stands for less than the whole device. On a CPU that is literally true, since one
// thread runs a whole work-group. A GPU tells the two kinds apart by their order.
#pragma once

#include "builtins/overloads.h"

// Orders accesses as the other work-items of the group see them.
HELPER void fenceWithinGroup(void) {
  __atomic_signal_fence(__ATOMIC_ACQ_REL);
}

// Only keeps the compiler from moving accesses across it.
HELPER void fenceCompiler(void) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
