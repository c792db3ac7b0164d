// The blocks of global memory that exist, for pointers that do not come from a kernel's arguments.
#pragma once

#include <memory>

#include "core/check/fault.hpp"
#include "core/opencl.hpp"

namespace lockstep {

/// `flags` are those of a buffer or of SVM.
CheckedObject globalObject(ObjectRole role, const void* begin, uint64_t size, cl_mem_flags flags = 0);

/// The object is known for as long as the result lives. Null, at no cost, unless kernels are checked.
std::shared_ptr<const void> makeKnown(const CheckedObject& object);

/// The object that holds `address`, or else the one in whose slack it lies, or else one with no role.
CheckedObject findKnown(uint64_t address);

}  // namespace lockstep
