// A conjugate-gradient update: saxpy, then a dot product, both as grid-stride loops over size_t indices.
//! let N 20011 4000037 100000007
//! let GROUPS 4 64 2048
//! buffer x float N random 0 1
//! buffer y float N random 0 1
//! buffer partial float GROUPS zero
//! launch saxpy GROUPS*256 256 x y 0.75 N
//! launch dot_product GROUPS*256 256 x y partial local:1024 N
//! check y 1e-6
//! check partial 1e-5
__kernel void saxpy(__global const float* x, __global float* y, const float alpha, const unsigned int n) {
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) y[i] = alpha * x[i] + y[i];
}
__kernel void dot_product(__global const float* x, __global const float* y, __global float* partial,
                          __local float* scratch, const unsigned int n) {
  const size_t lid = get_local_id(0);
  float sum = 0.0f;
  size_t i = get_global_id(0);
  while (i < n) {
    sum += x[i] * y[i];
    i += get_global_size(0);
  }
  scratch[lid] = sum;
  for (size_t half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < half_size) scratch[lid] += scratch[lid + half_size];
  }
  if (lid == 0) partial[get_group_id(0)] = scratch[0];
}
