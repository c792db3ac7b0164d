// A matrix product in half precision, four rows to a work-item.
//! let N 64 384 4096
//! buffer a half N*N random -1 1
//! buffer b half N*N random -1 1
//! buffer c half N*N zero
//! launch gemm N,N/4 auto a b c N
//! check c 2e-2
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void gemm(global const half* a, global const half* b, global half* c, int n) {
  const int column = get_global_id(0), row = 4 * get_global_id(1);
  half sums[4] = {0};
  for (int k = 0; k < n; k++) {
    for (int i = 0; i < 4; i++) sums[i] += a[(row + i) * n + k] * b[k * n + column];
  }
  for (int i = 0; i < 4; i++) c[(row + i) * n + column] = sums[i];
}
