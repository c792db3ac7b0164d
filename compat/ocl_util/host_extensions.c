// TI exports these functions from its libOpenCL. The system's loader has none of them, so each is passed on to the
// platform. This file is C, so that a C program needs no C++ runtime.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_ext_ti.h>
#include <pthread.h>
#include <stdio.h>

static struct {
  __typeof__(__malloc_ddr)* mallocDdr;
  __typeof__(__malloc_msmc)* mallocMsmc;
  __typeof__(__free_ddr)* freeDdr;
  __typeof__(__free_msmc)* freeMsmc;
  __typeof__(__is_in_malloced_region)* isInMallocedRegion;
  __typeof__(__ti_set_kernel_timeout_ms)* setKernelTimeout;
} functions;

static void findFunctions(void) {
  cl_uint count = 0;
  clGetPlatformIDs(0, NULL, &count);
  cl_platform_id platforms[count + 1];
  if (clGetPlatformIDs(count, platforms, NULL) != CL_SUCCESS) count = 0;
  for (cl_uint i = 0; i < count; ++i) {
    functions.mallocDdr = clGetExtensionFunctionAddressForPlatform(platforms[i], "__malloc_ddr");
    if (functions.mallocDdr == NULL) continue;
    functions.mallocMsmc = clGetExtensionFunctionAddressForPlatform(platforms[i], "__malloc_msmc");
    functions.freeDdr = clGetExtensionFunctionAddressForPlatform(platforms[i], "__free_ddr");
    functions.freeMsmc = clGetExtensionFunctionAddressForPlatform(platforms[i], "__free_msmc");
    functions.isInMallocedRegion = clGetExtensionFunctionAddressForPlatform(platforms[i], "__is_in_malloced_region");
    functions.setKernelTimeout = clGetExtensionFunctionAddressForPlatform(platforms[i], "__ti_set_kernel_timeout_ms");
    return;
  }
  fputs("ocl_util: no OpenCL platform has TI's extensions; start the program with `lockstep run --device dsp`\n",
        stderr);
}

static int hasPlatform(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, findFunctions);
  return functions.mallocDdr != NULL;
}

void* __malloc_ddr(size_t bytes) {
  return hasPlatform() ? functions.mallocDdr(bytes) : NULL;
}

void* __malloc_msmc(size_t bytes) {
  return hasPlatform() ? functions.mallocMsmc(bytes) : NULL;
}

void __free_ddr(void* block) {
  if (hasPlatform()) functions.freeDdr(block);
}

void __free_msmc(void* block) {
  if (hasPlatform()) functions.freeMsmc(block);
}

int __is_in_malloced_region(void* pointer) {
  return hasPlatform() && functions.isInMallocedRegion(pointer);
}

cl_int __ti_set_kernel_timeout_ms(cl_kernel kernel, cl_uint milliseconds) {
  return hasPlatform() ? functions.setKernelTimeout(kernel, milliseconds) : CL_INVALID_KERNEL;
}
