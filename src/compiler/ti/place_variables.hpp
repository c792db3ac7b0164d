#pragma once

#include <cstdint>

namespace llvm {
class Module;
}

namespace lockstep {

/// Puts the variables of plain C into the global or the constant address space. Each core gets its own copy of one
/// that lies in the section `.mem_l2`, or that is assigned the address of a core's scratch memory: on a chip that
/// address is the same for all cores and means each one's own memory.
/// Throws BuildError if the section exceeds `maxLocalBytes`.
void placeCVariables(llvm::Module& module, uint64_t maxLocalBytes);

}  // namespace lockstep
