#pragma once

#include "protocol/kernel_info.hpp"

namespace llvm {
class Module;
}

namespace lockstep {

/// Turns each call to printf into stores of one record (protocol/printf_record.hpp), which the host formats.
/// Needs:  a whole program whose kernels are listed in `program`, before the built-in library is linked.
/// Leaves: calls to the library's __ls_printf_reserve, and `printfFormats` and `usesPrintf` filled in.
/// Throws BuildError for an argument of a type that printf cannot print.
void lowerPrintf(llvm::Module& module, ProgramInfo& program);

}  // namespace lockstep
