/* EdmaMgr: copies on a core's DMA channels, for kernels and for plain C. The source comes first; sizes count bytes. */
#ifndef LOCKSTEP_DSP_EDMAMGR_H
#define LOCKSTEP_DSP_EDMAMGR_H

#ifndef __OPENCL_C_VERSION__
#include <stdint.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef void* EdmaMgr_Handle;

#define EdmaMgr_SUCCESS 0
#define EdmaMgr_ERROR_INVARG (-1)
#define EdmaMgr_ERROR_INVCFG (-2)
#define EdmaMgr_ERROR_RMANINIT (-3)
#define EdmaMgr_ERROR_INVHANDLE (-4)
#define EdmaMgr_ERROR_FREE (-5)

/* Null if no channel is free. The first kind is reclaimed when its kernel is cut short; the second outlasts it. */
EdmaMgr_Handle __ocl_EdmaMgr_alloc_intrakernel(int32_t max_linked_transfers);
EdmaMgr_Handle __ocl_EdmaMgr_alloc_crosskernel(int32_t max_linked_transfers);

/* Waits for the channel and releases it. */
int32_t __ocl_EdmaMgr_free(EdmaMgr_Handle handle);

/* Returns once the channel is idle. */
void __ocl_EdmaMgr_wait(EdmaMgr_Handle handle);

/* A 1D side is contiguous. On a 2D side each line starts `pitch` bytes after the one before. */
int32_t __ocl_EdmaMgr_copy1D1D(EdmaMgr_Handle handle, void* src, void* dst, int32_t num_bytes);
int32_t __ocl_EdmaMgr_copy1D2D(EdmaMgr_Handle handle, void* src, void* dst, int32_t num_bytes, int32_t num_lines,
                               int32_t pitch);
int32_t __ocl_EdmaMgr_copy2D1D(EdmaMgr_Handle handle, void* src, void* dst, int32_t num_bytes, int32_t num_lines,
                               int32_t pitch);
int32_t __ocl_EdmaMgr_copy2D2D(EdmaMgr_Handle handle, void* src, void* dst, int32_t num_bytes, int32_t num_lines,
                               int32_t pitch);
int32_t __ocl_EdmaMgr_copy2D2DSep(EdmaMgr_Handle handle, void* src, void* dst, int32_t num_bytes, int32_t num_lines,
                                  int32_t src_pitch, int32_t dst_pitch);

/* For a pitch that needs more than 16 bits. */
int32_t __ocl_EdmaMgr_copy1D2DLarge(EdmaMgr_Handle handle, void* src, void* dst, int32_t num_bytes, int32_t num_lines,
                                    int32_t pitch);
int32_t __ocl_EdmaMgr_copy2D1DLarge(EdmaMgr_Handle handle, void* src, void* dst, int32_t num_bytes, int32_t num_lines,
                                    int32_t pitch);

/* Chains: transfer k takes element k of each array. */
int32_t __ocl_EdmaMgr_copy1D1DLinked(EdmaMgr_Handle handle, void* src[], void* dst[], int32_t num_bytes[],
                                     int32_t num_transfers);
int32_t __ocl_EdmaMgr_copy1D2DLinked(EdmaMgr_Handle handle, void* src[], void* dst[], int32_t num_bytes[],
                                     int32_t num_lines[], int32_t pitch[], int32_t num_transfers);
int32_t __ocl_EdmaMgr_copy2D1DLinked(EdmaMgr_Handle handle, void* src[], void* dst[], int32_t num_bytes[],
                                     int32_t num_lines[], int32_t pitch[], int32_t num_transfers);
int32_t __ocl_EdmaMgr_copy2D2DLinked(EdmaMgr_Handle handle, void* src[], void* dst[], int32_t num_bytes[],
                                     int32_t num_lines[], int32_t pitch[], int32_t num_transfers);
int32_t __ocl_EdmaMgr_copy2D2DSepLinked(EdmaMgr_Handle handle, void* src[], void* dst[], int32_t num_bytes[],
                                        int32_t num_lines[], int32_t src_pitch[], int32_t dst_pitch[],
                                        int32_t num_transfers);

/* The channel's previous transfer or chain, with new addresses. */
int32_t __ocl_EdmaMgr_copyFast(EdmaMgr_Handle handle, void* src, void* dst);
int32_t __ocl_EdmaMgr_copyLinkedFast(EdmaMgr_Handle handle, void* src[], void* dst[], int32_t num_transfers);

#define EdmaMgr_alloc __ocl_EdmaMgr_alloc_crosskernel
#define EdmaMgr_free __ocl_EdmaMgr_free
#define EdmaMgr_wait __ocl_EdmaMgr_wait
#define EdmaMgr_copy1D1D __ocl_EdmaMgr_copy1D1D
#define EdmaMgr_copy1D2D __ocl_EdmaMgr_copy1D2D
#define EdmaMgr_copy2D1D __ocl_EdmaMgr_copy2D1D
#define EdmaMgr_copy2D2D __ocl_EdmaMgr_copy2D2D
#define EdmaMgr_copy2D2DSep __ocl_EdmaMgr_copy2D2DSep
#define EdmaMgr_copy1D2DLarge __ocl_EdmaMgr_copy1D2DLarge
#define EdmaMgr_copy2D1DLarge __ocl_EdmaMgr_copy2D1DLarge
#define EdmaMgr_copy1D1DLinked __ocl_EdmaMgr_copy1D1DLinked
#define EdmaMgr_copy1D2DLinked __ocl_EdmaMgr_copy1D2DLinked
#define EdmaMgr_copy2D1DLinked __ocl_EdmaMgr_copy2D1DLinked
#define EdmaMgr_copy2D2DLinked __ocl_EdmaMgr_copy2D2DLinked
#define EdmaMgr_copy2D2DSepLinked __ocl_EdmaMgr_copy2D2DSepLinked
#define EdmaMgr_copyFast __ocl_EdmaMgr_copyFast
#define EdmaMgr_copyLinkedFast __ocl_EdmaMgr_copyLinkedFast

#ifdef __cplusplus
}
#endif

#endif
