// Alternating-direction diffusion in doubles: a serial tridiagonal solve per row, then per column, by one kernel.
//! let N 60 1000 8000
//! buffer field double N*N random 0 1
//! buffer scratch double N*N zero
//! launch solve_lines N 20 field scratch N N 1 0.4
//! launch solve_lines N 20 field scratch N 1 N 0.4
//! check field 1e-12
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__kernel void solve_lines(__global double* u, __global double* c, int n, int line_stride, int stride, float rate) {
  const int base = get_global_id(0) * line_stride;
  const double off = -rate, diagonal = 1.0 + 2.0 * rate;
  c[base] = off / diagonal;
  u[base] /= diagonal;
  for (int i = 1; i < n; i++) {
    const int at = base + i * stride;
    const double pivot = 1.0 / (diagonal - off * c[at - stride]);
    c[at] = off * pivot;
    u[at] = (u[at] - off * u[at - stride]) * pivot;
  }
  for (int i = n - 2; i >= 0; i--) u[base + i * stride] -= c[base + i * stride] * u[base + (i + 1) * stride];
}
