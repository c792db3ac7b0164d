// The C++ bindings under their OpenCL 1.x name and with their 1.x interface, built on CL/opencl.hpp.
#ifndef LOCKSTEP_CL_HPP
#define LOCKSTEP_CL_HPP

// Three classes of the old bindings cannot stand beside those of the new. A program that has configured or included the
// new ones keeps them.
#if !defined(CL_HPP_) && !defined(CL_HPP_TARGET_OPENCL_VERSION) && !defined(CL_HPP_ENABLE_EXCEPTIONS)
#define LOCKSTEP_CL_1X_CLASSES
#endif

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

#ifdef LOCKSTEP_CL_1X_CLASSES
#include <array>
#include <vector>

// opencl.hpp's aliases of these two would be ambiguous in a program that uses both namespaces.
#define CL_HPP_NO_STD_ARRAY
#define CL_HPP_NO_STD_VECTOR
namespace cl {
using std::array;
using std::vector;
}  // namespace cl

// opencl.hpp declares its classes under other names, and cl_1x_classes.hpp builds the old ones on them.
#define Kernel BasicKernel
#define KernelFunctor TypedKernelFunctor
#define Program BasicProgram
#endif

// opencl.hpp prints a deprecation notice if it sees the old name.
#pragma push_macro("__CL_ENABLE_EXCEPTIONS")
#undef __CL_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#pragma pop_macro("__CL_ENABLE_EXCEPTIONS")

#ifdef LOCKSTEP_CL_1X_CLASSES
#undef Kernel
#undef KernelFunctor
#undef Program
#include <CL/cl_1x_classes.hpp>
#endif

// Programs rely on the old header's includes.
#include <cstring>

namespace cl {

using compatibility::make_kernel;

inline LocalSpaceArg __local(size_type bytes) {
  return Local(bytes);
}

}  // namespace cl

#endif
