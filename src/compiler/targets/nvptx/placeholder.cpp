#include "compiler/build_error.hpp"
#include "compiler/targets/nvptx/gpu_pipeline.hpp"

namespace lockstep {

CpuVariantTraits lowerForGpu(llvm::Module&, const KernelInfo&, const CpuVariantSpec&, llvm::TargetMachine&, bool) {
  throw BuildError("this compiler cannot lower kernels for GPUs");
}

}  // namespace lockstep
