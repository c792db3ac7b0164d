// Shrinks the Walsh-Hadamard coefficients of blocks of eight, again and again. Needs sub-groups of at least eight.
//! let N 16384 1048576 67108864
//! buffer in float N random -1 1
//! buffer out float N zero
//! launch shrink N 64 in out 8
//! check out 1e-5
//! option -cl-std=CL3.0
float transform(float x) {
  const uint lane = get_sub_group_local_id();
  for (uint mask = 1; mask < 8; mask *= 2) {
    const float other = sub_group_shuffle_xor(x, mask);
    x = (lane & mask) != 0 ? other - x : other + x;
  }
  return x;
}

kernel void shrink(global const float* in, global float* out, int steps) {
  float x = in[get_global_id(0)];
  for (int step = 0; step < steps; step++) {
    const float coefficient = transform(x);
    x = 0.125f * transform(coefficient - clamp(coefficient, -0.05f, 0.05f));
  }
  out[get_global_id(0)] = x;
}
