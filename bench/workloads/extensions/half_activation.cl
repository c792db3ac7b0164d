// A gated activation in half precision: GELU of one input times SiLU of the other.
//! let N 16384 2097152 134217728
//! buffer x half N random -4 4
//! buffer gate half N random -4 4
//! buffer out half N zero
//! launch activate N auto x gate out
//! check out 5e-3
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void activate(global const half* x, global const half* gate, global half* out) {
  const size_t i = get_global_id(0);
  const half v = x[i], g = gate[i];
  const half gelu = 0.5h * v * (1.0h + tanh(0.7979h * (v + 0.0447h * v * v * v)));
  out[i] = gelu * g / (1.0h + exp(-g));
}
