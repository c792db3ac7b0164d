#pragma once

namespace llvm {
class Function;
}

namespace lockstep {

/// Gives atomics and fences the scope of the device, or of the block where that is enough, and turns the order of each
/// atomic into fences, since NVPTX silently drops that of a read-modify-write.
void lowerGpuAtomics(llvm::Function& function);

}  // namespace lockstep
