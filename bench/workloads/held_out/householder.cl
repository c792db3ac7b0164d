// A run of Householder reflections applied to every row of a matrix, vectorized by hand with float8.
//! let ROWS 50 2000 100000
//! let COLUMNS 128 512 1024
//! let COUNT 4 32 32
//! buffer matrix float ROWS*COLUMNS random -1 1
//! buffer vectors float COUNT*COLUMNS random -1 1
//! buffer factors float COUNT zero
//! launch find_factors COUNT 1 vectors factors COLUMNS/8
//! launch reflect_rows ROWS 25 matrix vectors factors COLUMNS/8 COUNT
//! check matrix 1e-4
float inner(global const float8* a, global const float8* b, int n) {
  float8 sum = 0.0f;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum.s0 + sum.s1 + sum.s2 + sum.s3 + sum.s4 + sum.s5 + sum.s6 + sum.s7;
}
kernel void find_factors(global const float8* vectors, global float* factors, int n) {
  global const float8* v = vectors + get_global_id(0) * n;
  factors[get_global_id(0)] = 2.0f / inner(v, v, n);
}
kernel void reflect_rows(global float8* matrix, global const float8* vectors, global const float* factors, int n,
                         int count) {
  global float8* row = matrix + get_global_id(0) * n;
  for (int k = 0; k < count; k++) {
    global const float8* v = vectors + k * n;
    float scale = factors[k] * inner(row, v, n);
    for (int i = 0; i < n; i++) row[i] -= scale * v[i];
  }
}
