// LU factorization of many diagonally dominant 24x24 blocks in local memory, one work-item per row.
//! let COUNT 8 2048 131072
//! buffer blocks float COUNT*576 random -1 1
//! launch factorize COUNT*24 24 blocks local:2304 24 30.0
//! check blocks 1e-5
__kernel void factorize(__global float* blocks, __local float* a, int n, float shift) {
  int tx = get_local_id(0);
  __global float* m = blocks + get_group_id(0) * n * n;
  for (int i = 0; i < n; i++) a[i * n + tx] = m[i * n + tx] + (i == tx ? shift : 0.0f);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < n - 1; k++) {
    if (tx > k) {
      a[tx * n + k] /= a[k * n + k];
      for (int j = k + 1; j < n; j++) a[tx * n + j] -= a[tx * n + k] * a[k * n + j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < n; i++) m[i * n + tx] = a[i * n + tx];
}
