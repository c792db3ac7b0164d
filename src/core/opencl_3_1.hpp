// What OpenCL 3.1 and recent extensions add to the headers of OpenCL 3.0, where they have it under no KHR name.
#pragma once

#include <CL/cl.h>

#ifndef CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES 0x12BB
#endif

#ifndef CL_VERSION_3_1
extern "C" cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                                    const size_t* offset, const size_t* global, size_t* local);
#endif
