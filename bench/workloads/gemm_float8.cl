// Matrix product vectorized by hand: each work-item keeps a block of 4 rows by 8 columns in registers.
//! let N 64 640 4096
//! buffer a float N*N random -1 1
//! buffer b float N*N random -1 1
//! buffer c float N*N random -1 1
//! launch gemm N/8,N/4 8,8 a b c N 1.5 0.5
//! check c 1e-5
#define ROWS 4
kernel void gemm(global const float* restrict a, global const float* restrict b, global float* restrict c, int n,
                 float alpha, float beta) {
  const int column = get_global_id(0), row = get_global_id(1) * ROWS;
  float8 sums[ROWS];
  for (int r = 0; r < ROWS; r++) sums[r] = (float8)(0.0f);
  for (int k = 0; k < n; k++) {
    const float8 right = vload8(column, b + k * n);
#pragma unroll
    for (int r = 0; r < ROWS; r++) sums[r] = mad((float8)(a[(row + r) * n + k]), right, sums[r]);
  }
  for (int r = 0; r < ROWS; r++) {
    global float* line = c + (row + r) * n;
    vstore8(alpha * sums[r] + beta * vload8(column, line), column, line);
  }
}
