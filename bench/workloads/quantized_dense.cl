// A dense layer with 4-bit weights and GELU: one work-group per output, strided partial sums, then a tree.
//! let IN 512 4096 16384
//! let OUT 64 4096 65536
//! buffer weights uchar OUT*IN/2 random 0 256
//! buffer scales float OUT*IN/32 random 0 0.01
//! buffer in float IN random -1 1
//! buffer out float OUT zero
//! launch dense OUT*32 32 weights scales in out local:128 IN
//! check out 1e-4
#define BLOCK 32
kernel void dense(global const uchar* weights, global const float* scales, global const float* in, global float* out,
                  local float* partial, uint inputs) {
  const uint row = get_group_id(0), t = get_local_id(0), blocks = inputs / BLOCK;
  float sum = 0.0f;
  for (uint b = t; b < blocks; b += get_local_size(0)) {
    global const uchar* packed = weights + (row * blocks + b) * (BLOCK / 2);
    float within = 0.0f;
    for (uint i = 0; i < BLOCK / 2; i++) {
      within += ((packed[i] & 0xF) - 8) * in[b * BLOCK + i];
      within += ((packed[i] >> 4) - 8) * in[b * BLOCK + i + BLOCK / 2];
    }
    sum += within * scales[row * blocks + b];
  }
  partial[t] = sum;
  for (uint half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < half_size) partial[t] += partial[t + half_size];
  }
  if (t == 0) {
    const float v = partial[0];
    out[row] = 0.5f * v * (1.0f + tanh(0.7978846f * (v + 0.044715f * v * v * v)));
  }
}
