// Rank-k update of a lower triangle, the bulk of a blocked Cholesky factorization: doubles, summed in global memory.
//! let N 60 600 4800
//! let K 16 96 256
//! buffer panel double N*K random -1 1
//! buffer matrix double N*N random -1 1
//! launch update N,N 20,6 panel matrix N K
//! check matrix 1e-12
kernel void update(global const double* panel, global double* matrix, const unsigned n, const unsigned depth) {
  const unsigned j = get_global_id(0), i = get_global_id(1);
  if (i < n && j <= i) {
    for (unsigned k = 0; k < depth; ++k) matrix[i * n + j] -= panel[i * depth + k] * panel[j * depth + k];
  }
}
