#pragma once

#include <string>
#include <vector>

#include "protocol/kernel_info.hpp"
#include "protocol/messages.hpp"

namespace llvm {
class Module;
}

namespace lockstep {

/// Links the objects and libraries at `paths`, and notes them in `consulted`. Of an `ar` archive it takes only the
/// members that are needed. Throws BuildError.
void linkFiles(llvm::Module& module, const std::vector<std::string>& paths, const std::string& workingDirectory,
               std::vector<IncludedFile>& consulted);

/// Makes kernels and plain C one OpenCL program.
/// Needs:  all the program's own code, without what no kernel reaches.
/// Leaves: the C library linked, the DSP's services declared as host imports, and only direct calls with the right
///         types. Throws BuildError.
void linkForDsp(llvm::Module& module, const DeviceDialect& dialect);

/// Marks how a core has to run the kernel, and completes its description.
void describeForDsp(llvm::Module& module, KernelInfo& kernel);

}  // namespace lockstep
