// The image functions never leave an image's memory. What is checked is that the standard defines their results.
#pragma once

#include "compiler/check/place_guards.hpp"

namespace lockstep {

/// Before inlining: notes each read and write of an image at integer coordinates.
void markImageAccesses(llvm::Function& function);

/// Turns the notes into tests that call kCheckImageFault.
void checkImageAccesses(llvm::Function& item, const KernelInfo& kernel, GuardPlacer& placer);

}  // namespace lockstep
