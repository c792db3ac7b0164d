// The operations that each target supplies. All other built-ins are OpenCL C on top of these.
#pragma once

#include "builtins/lane_operations.h"
#include "builtins/overloads.h"

#define PURE_PRIMITIVE __attribute__((const))

// `dim` must be the literal 0, 1 or 2.
PURE_PRIMITIVE size_t __ls_global_id(uint dim);
PURE_PRIMITIVE size_t __ls_local_id(uint dim);
PURE_PRIMITIVE size_t __ls_group_id(uint dim);
PURE_PRIMITIVE size_t __ls_local_size(uint dim);  // of this group, which may be a smaller last one
PURE_PRIMITIVE size_t __ls_local_linear_id(void);

// The structures of protocol/launch_block.hpp.
typedef struct {
  ulong globalSize[3], globalOffset[3], localSize[3], groupCount[3];
  global void* printfBuffer;
  global void* programGlobals;
  uint workDim, dynamicLocalBytes;
} LaunchHeader;

typedef struct {
  global uchar* data;
  ulong rowPitch, slicePitch;
  uint width, height, depth, arraySize;
  uint channelOrder, channelType;
} ImageDescriptor;

PURE_PRIMITIVE constant LaunchHeader* __ls_launch_header(void);

// Waits for the whole work-group and orders all its memory accesses.
void __ls_barrier(void);

// Local memory for the work-group functions: 8 bytes for each work-item of the group, and 64 more.
PURE_PRIMITIVE local void* __ls_group_scratch(void);

// Which memory a generic pointer refers to.
PURE_PRIMITIVE bool __ls_is_local(const generic void* pointer);
PURE_PRIMITIVE bool __ls_is_private(const generic void* pointer);

// A sub-group is this many consecutive linear local ids: a power of two up to 32, constant when the kernel is compiled.
PURE_PRIMITIVE uint __ls_sub_group_width(void);
// The whole sub-group has to make the calls below, unless this comes first. It lets those go on together that have
// taken the same way here: the active work-items.
void __ls_sub_group_gather(void);
// `value` as the work-item with sub-group local id `lane`, modulo the width, has it; unspecified if that is not active.
#define DECLARE_SHUFFLE(T) T __ls_sub_group_shuffle_##T(T value, uint lane);
FOR_EACH_UNSIGNED(DECLARE_SHUFFLE)
// Over the active work-items, of each cluster or of the sub-group. `operation` and `isExclusive` must be literals. A
// target with item threads has none of these, but see __ls_reduces_words.
#define DECLARE_REDUCE_AND_SCAN(T)                                                                  \
  T __ls_sub_group_reduce_##T(T value, enum LaneOperation operation, T identity, uint clusterSize); \
  T __ls_sub_group_scan_##T(T value, enum LaneOperation operation, T identity, bool isExclusive);
FOR_EACH_INTEGER(DECLARE_REDUCE_AND_SCAN)
FOR_EACH_WIDE_FLOAT(DECLARE_REDUCE_AND_SCAN)
// Bit n is set if the work-item with sub-group local id n makes the call with a true predicate.
uint __ls_sub_group_ballot(bool predicate);
void __ls_sub_group_barrier(void);

// Constants of the target, folded before any optimization.
PURE_PRIMITIVE bool __ls_has_fma(void);         // if false, fma() is slow
PURE_PRIMITIVE uint __ls_estimate_bits(void);   // of the two estimates below: at least 11
PURE_PRIMITIVE bool __ls_orders_cheaply(void);  // if false, an atomic with an order is much slower than a relaxed one

// If false, the work-items of a group take turns, and a barrier costs more than a loop over them.
PURE_PRIMITIVE bool __ls_has_item_threads(void);
// Whether such a target has __ls_sub_group_reduce_int, for a whole sub-group and any operation but kLaneMul.
PURE_PRIMITIVE bool __ls_reduces_words(void);

// x * 2^n for a whole number n, rounded once. Only for targets that have it.
PURE_PRIMITIVE bool __ls_has_scale(void);
PURE_PRIMITIVE float __ls_scale_float(float x, float n);
PURE_PRIMITIVE double __ls_scale_double(double x, double n);

// `sum` plus the products of the four bytes of `a` with those of `b`, modulo 2^32.
PURE_PRIMITIVE uint __ls_dot_unsigned(uint a, uint b, uint sum);
PURE_PRIMITIVE int __ls_dot_signed(uint a, uint b, int sum);
PURE_PRIMITIVE int __ls_dot_mixed(uint a, uint b, int sum);  // only the bytes of `b` are signed

// Exact at zeros, infinities and NaN. A subnormal argument or result may count as zero.
PURE_PRIMITIVE float __ls_reciprocal_estimate(float x);
PURE_PRIMITIVE float __ls_rsqrt_estimate(float x);

// Single instructions, only for targets that have them. They keep the special cases of their functions.
PURE_PRIMITIVE bool __ls_has_approximations(void);
PURE_PRIMITIVE float __ls_approximate_sqrt(float x);  // within 2 ulp
PURE_PRIMITIVE float __ls_approximate_exp2(float x);  // within 2 ulp, but a subnormal result is zero
PURE_PRIMITIVE float __ls_approximate_log2(float x);  // within 2^-22 from 1/2 to 2, and 2 ulp elsewhere
PURE_PRIMITIVE float __ls_approximate_sin(float x);   // within 2^-20 from -pi to pi, and worse further out
PURE_PRIMITIVE float __ls_approximate_cos(float x);
