/* OpenCL C has these as keywords. */
#pragma once

#ifndef __OPENCL_C_VERSION__
#define bool _Bool
#define true 1
#define false 0
#endif
