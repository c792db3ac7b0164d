/* The built-in functions of a C66x core, for kernels and for the plain C that they call. */
#ifndef LOCKSTEP_DSP_C_H
#define LOCKSTEP_DSP_C_H

#ifndef __OPENCL_C_VERSION__
#include <stddef.h>
#include <stdint.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The index of this core on the chip, and among the cores in use. */
uint32_t __core_num(void);
int __local_core_num(void);

/* The cycle counter, its low half, and its rate in MHz. */
uint64_t __clock64(void);
uint32_t __clock(void);
uint32_t __dsp_frequency(void);
void __cycle_delay(uint64_t cycles);

/* How much of a core's L1D and L2 memory is cache. The rest is scratch. Each returns 0 if the size does not fit. */
int __cache_l1d_none(void);
int __cache_l1d_4k(void);
int __cache_l1d_8k(void);
int __cache_l1d_16k(void);
int __cache_l1d_all(void);
int __cache_l2_none(void);
int __cache_l2_32k(void);
int __cache_l2_64k(void);
int __cache_l2_128k(void);
int __cache_l2_256k(void);
int __cache_l2_512k(void);
uint32_t __cache_l1d_size(void);
uint32_t __cache_l2_size(void);

void* __scratch_l1d_start(void);
uint32_t __scratch_l1d_size(void);
void* __scratch_l2_start(void);
uint32_t __scratch_l2_size(void);

/* Heaps that all cores and later kernels share. One core makes a heap, from memory that the host has allocated. */
void __heap_init_ddr(void* memory, size_t bytes);
void* __malloc_ddr(size_t bytes);
void* __calloc_ddr(size_t count, size_t bytes);
void* __realloc_ddr(void* block, size_t bytes);
void* __memalign_ddr(size_t alignment, size_t bytes);
void __free_ddr(void* block);

void __heap_init_msmc(void* memory, size_t bytes);
void* __malloc_msmc(size_t bytes);
void* __calloc_msmc(size_t count, size_t bytes);
void* __realloc_msmc(void* block, size_t bytes);
void* __memalign_msmc(size_t alignment, size_t bytes);
void __free_msmc(void* block);

/* A core's own heap, which ends with the kernel. */
void __heap_init_l2(void* memory, size_t bytes);
void* __malloc_l2(size_t bytes);

/* What abort() and exit() call. Neither returns. */
void __kernel_abort(void);
void __kernel_exit(int status);

/* Loops read the core's flag as they go round, and once it is not zero call __kernel_stop, which does not return. */
const volatile uint32_t* __kernel_stop_flag(void);
void __kernel_stop(void);

/* What the __copy functions of dsp.h call: a finished transfer on a channel of the runtime's. */
void __kernel_copy(void* dst, const void* src, uint32_t num_bytes, uint32_t num_lines, int32_t dst_pitch,
                   int32_t src_pitch);

/* The host's caches are coherent, so these only order memory accesses. */
void __mfence(void);
void __cache_l1d_flush(void);
void __cache_l2_flush(void);
void __cache_l2_wbinv(uint8_t* memory, size_t bytes);
void __cache_l2_inv(uint8_t* memory, size_t bytes);
void __touch(const char* memory, uint32_t bytes);

#ifdef __cplusplus
}
#endif

#endif
