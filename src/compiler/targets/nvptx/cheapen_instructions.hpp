#pragma once

namespace llvm {
class Function;
}

namespace lockstep {

/// Rewrites what InstCombine prefers into what costs a GPU less, and so runs last:
/// a byte or short becomes a float by an addition, since the conversion unit has an eighth of the adders' rate;
/// a loop tests its counter after the step, so that the old value needs no register.
void cheapenInstructions(llvm::Function& function);

}  // namespace lockstep
