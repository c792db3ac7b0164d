// The helpers that programs for TI's OpenCL use beside the C++ bindings. Link with -locl_util.
#ifndef LOCKSTEP_OCL_UTIL_H
#define LOCKSTEP_OCL_UTIL_H

#ifdef __cplusplus

#ifndef __CL_ENABLE_EXCEPTIONS
#define __CL_ENABLE_EXCEPTIONS
#endif
#include <CL/cl.hpp>
#include <CL/cl_32bit_sizes.hpp>

/// A few words for an error code, or "Unknown". The text is not to be changed or freed.
char* ocl_decode_error(int code);

/// Reads a file into an array that is the caller's to delete[]. Returns its length, or 0 and no array on failure.
int ocl_read_binary(const char* filename, char*& buffer);

/// Prints how many microseconds the command spent in each of its three states. Its queue must have profiling.
void ocl_event_times(const cl::Event& event, const char* name);

/// Prints the command's four time stamps on one line, in microseconds after `reference`, which is in nanoseconds.
void ocl_relative_times(const cl::Event& event, const char* name, cl_ulong reference);

#endif
#endif
