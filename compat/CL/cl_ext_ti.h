/* Texas Instruments' extensions to the host API, which the DSP device implements. The functions are in libocl_util. */
#ifndef LOCKSTEP_CL_EXT_TI_H
#define LOCKSTEP_CL_EXT_TI_H

#include <CL/cl.h>

/* The status of a kernel that did not return. */
#define CL_ERROR_KERNEL_ABORT_TI (-7101)
#define CL_ERROR_KERNEL_EXIT_TI (-7102)
#define CL_ERROR_KERNEL_TIMEOUT_TI (-7103)

/* Device queries, each a cl_ulong. */
#define CL_DEVICE_MSMC_MEM_SIZE_TI 0x4060
#define CL_DEVICE_GLOBAL_EXT1_MEM_SIZE_TI 0x4061
#define CL_DEVICE_GLOBAL_EXT2_MEM_SIZE_TI 0x4062
#define CL_DEVICE_GLOBAL_MEM_MAX_ALLOC_TI 0x4063
#define CL_DEVICE_GLOBAL_EXT1_MEM_MAX_ALLOC_TI 0x4064
#define CL_DEVICE_GLOBAL_EXT2_MEM_MAX_ALLOC_TI 0x4065
#define CL_DEVICE_MSMC_MEM_MAX_ALLOC_TI 0x4066
#define CL_DEVICE_LOCAL_MEM_MAX_ALLOC_TI 0x4067

/* A queue whose kernels can time out. */
#define CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI (1 << 20)
/* A buffer in the on-chip shared memory. */
#define CL_MEM_USE_MSMC_TI (1 << 20)

#ifdef __cplusplus
extern "C" {
#endif

/* Memory that the host and the DSP share, aligned to 128 bytes. It needs no context. NULL if there is no room. */
void* __malloc_ddr(size_t bytes);
void* __malloc_msmc(size_t bytes);
void __free_ddr(void* block);
void __free_msmc(void* block);

/* Whether `pointer` lies in such a block. */
int __is_in_malloced_region(void* pointer);

/* Takes effect on queues that have CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI. */
cl_int __ti_set_kernel_timeout_ms(cl_kernel kernel, cl_uint milliseconds);

#ifdef __cplusplus
}
#endif

#endif
