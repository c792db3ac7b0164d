// A product of matrices of signed bytes, four to a word, with four rows to a work-item.
//! let N 64 768 8192
//! buffer a uchar N*N random 0 256
//! buffer b uchar N*N random 0 256
//! buffer c int N*N zero
//! launch gemm N,N/4 auto a b c N
//! check c 0
//! option -cl-std=CL3.0
kernel void gemm(global const uint* a, global const uint* b, global int* c, int n) {
  const int column = get_global_id(0), row = 4 * get_global_id(1), words = n / 4;
  int sums[4] = {0};
  for (int k = 0; k < words; k++) {
    for (int i = 0; i < 4; i++) sums[i] += dot_4x8packed_ss_int(a[(row + i) * words + k], b[k * n + column]);
  }
  for (int i = 0; i < 4; i++) c[(row + i) * n + column] = sums[i];
}
