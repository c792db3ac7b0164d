// The host functions that a kernel on the DSP may import. ti/dsp_c.h and ti/dsp_edmamgr.h give their signatures.
#pragma once

// clang-format off
/// These give one answer for as long as a CpuEntry runs, so a whole gang shares a call.
#define LOCKSTEP_CONSTANT_DSP_SERVICES(X) \
  X(__core_num) X(__local_core_num) X(__dsp_frequency) X(__kernel_stop_flag)

/// A kernel that calls one of these runs one work-item at a time, in order, group after group.
#define LOCKSTEP_STATEFUL_DSP_SERVICES(X) \
  X(__kernel_stop) X(__kernel_copy) \
  X(__clock64) X(__clock) X(__cycle_delay) X(__cache_l1d_none) X(__cache_l1d_4k) X(__cache_l1d_8k) \
  X(__cache_l1d_16k) X(__cache_l1d_all) X(__cache_l2_none) X(__cache_l2_32k) X(__cache_l2_64k) X(__cache_l2_128k) \
  X(__cache_l2_256k) X(__cache_l2_512k) X(__cache_l1d_size) X(__cache_l2_size) X(__scratch_l1d_start) \
  X(__scratch_l1d_size) X(__scratch_l2_start) X(__scratch_l2_size) X(__heap_init_ddr) X(__malloc_ddr) \
  X(__calloc_ddr) X(__realloc_ddr) X(__memalign_ddr) X(__free_ddr) X(__heap_init_msmc) X(__malloc_msmc) \
  X(__calloc_msmc) X(__realloc_msmc) X(__memalign_msmc) X(__free_msmc) X(__heap_init_l2) X(__malloc_l2) \
  X(__kernel_abort) X(__kernel_exit) X(__ocl_EdmaMgr_alloc_intrakernel) X(__ocl_EdmaMgr_alloc_crosskernel) \
  X(__ocl_EdmaMgr_free) X(__ocl_EdmaMgr_wait) X(__ocl_EdmaMgr_copy1D1D) X(__ocl_EdmaMgr_copy1D2D) \
  X(__ocl_EdmaMgr_copy2D1D) X(__ocl_EdmaMgr_copy2D2D) X(__ocl_EdmaMgr_copy2D2DSep) X(__ocl_EdmaMgr_copy1D2DLarge) \
  X(__ocl_EdmaMgr_copy2D1DLarge) X(__ocl_EdmaMgr_copy1D1DLinked) X(__ocl_EdmaMgr_copy1D2DLinked) \
  X(__ocl_EdmaMgr_copy2D1DLinked) X(__ocl_EdmaMgr_copy2D2DLinked) X(__ocl_EdmaMgr_copy2D2DSepLinked) \
  X(__ocl_EdmaMgr_copyFast) X(__ocl_EdmaMgr_copyLinkedFast)
// clang-format on

#define LOCKSTEP_DSP_SERVICES(X) LOCKSTEP_CONSTANT_DSP_SERVICES(X) LOCKSTEP_STATEFUL_DSP_SERVICES(X)
