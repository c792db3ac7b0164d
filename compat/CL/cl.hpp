// The C++ bindings under their OpenCL 1.x name and with their 1.x interface, built on CL/opencl.hpp.
#ifndef LOCKSTEP_CL_HPP
#define LOCKSTEP_CL_HPP

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#endif

// Program::Sources and Program::Binaries as pairs of pointer and length.
#ifndef CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY
#define CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY
#endif
// cl::size_t<3> for origins and regions.
#ifndef CL_HPP_ENABLE_SIZE_T_COMPATIBILITY
#define CL_HPP_ENABLE_SIZE_T_COMPATIBILITY
#endif
#if defined(__CL_ENABLE_EXCEPTIONS) && !defined(CL_HPP_ENABLE_EXCEPTIONS)
#define CL_HPP_ENABLE_EXCEPTIONS
#endif

// opencl.hpp prints a deprecation notice if it sees the old name.
#pragma push_macro("__CL_ENABLE_EXCEPTIONS")
#undef __CL_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#pragma pop_macro("__CL_ENABLE_EXCEPTIONS")

// Programs rely on the old header's includes.
#include <cstring>

namespace cl {

using compatibility::make_kernel;

inline LocalSpaceArg __local(size_type bytes) {
  return Local(bytes);
}

}  // namespace cl

#endif
