// Matrix product with local tiles and a 4x4 block of private accumulators per work-item, in 8x8 groups.
//! let N 64 512 4096
//! buffer a float N*N random -1 1
//! buffer b float N*N random -1 1
//! buffer c float N*N random -1 1
//! launch sgemm N/4,N/4 8,8 N N 1.5 0.5 a b c
//! check c 1e-5
#define THREADS 8
#define WORK 4
#define TILE (THREADS * WORK)
#define DEPTH 16
__kernel __attribute__((reqd_work_group_size(THREADS, THREADS, 1))) void sgemm(
    const int N, const int K, const float alpha, const float beta, const __global float* restrict A,
    const __global float* restrict B, __global float* C) {
  __local float As[DEPTH][TILE + 1], Bs[DEPTH][TILE];
  const int tx = get_local_id(0), ty = get_local_id(1), tid = ty * THREADS + tx;
  const int column0 = get_group_id(0) * TILE, row0 = get_group_id(1) * TILE;
  float acc[WORK][WORK], b[WORK];
  for (int m = 0; m < WORK; m++)
    for (int n = 0; n < WORK; n++) acc[m][n] = 0.0f;
  for (int k0 = 0; k0 < K; k0 += DEPTH) {
    for (int load = 0; load < TILE * DEPTH / (THREADS * THREADS); load++) {
      const int id = load * THREADS * THREADS + tid;
      As[id % DEPTH][id / DEPTH] = A[(row0 + id / DEPTH) * K + k0 + id % DEPTH];
      Bs[id / TILE][id % TILE] = B[(k0 + id / TILE) * N + column0 + id % TILE];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; k++) {
#pragma unroll
      for (int n = 0; n < WORK; n++) b[n] = Bs[k][tx + n * THREADS];
#pragma unroll
      for (int m = 0; m < WORK; m++) {
        const float a = As[k][ty + m * THREADS];
#pragma unroll
        for (int n = 0; n < WORK; n++) acc[m][n] = mad(a, b[n], acc[m][n]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int m = 0; m < WORK; m++)
    for (int n = 0; n < WORK; n++) {
      const int at = (row0 + ty + m * THREADS) * N + column0 + tx + n * THREADS;
      C[at] = alpha * acc[m][n] + beta * C[at];
    }
}
