// The OpenCL declarations, with every call that the dispatch table has a slot for.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS 1
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS 1
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS 1
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS 1
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS 1
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS 1

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_ext_ti.h>
#include <CL/cl_icd.h>

#include "core/opencl_3_1.hpp"
