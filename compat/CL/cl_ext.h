/* The system's header, and what TI declares in its own. */
#pragma GCC system_header

#include_next <CL/cl_ext.h>
#include <CL/cl_ext_ti.h>
