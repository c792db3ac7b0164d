// Blends RGBA pixels of half precision, and applies a tone curve.
//! let N 16384 1048576 67108864
//! buffer front half N*4 random 0 1
//! buffer back half N*4 random 0 1
//! buffer out half N*4 zero
//! launch blend N auto front back out
//! check out 5e-3
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void blend(global const half4* front, global const half4* back, global half4* out) {
  const size_t i = get_global_id(0);
  const half4 top = front[i];
  const half4 x = top * top.w + back[i] * (1.0h - top.w);
  out[i] = clamp(x * (2.51h * x + 0.03h) / (x * (2.43h * x + 0.59h) + 0.14h), 0.0h, 1.0h);
}
