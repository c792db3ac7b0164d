// Sparse matrix times vector in double precision, with one work-group of 32 per compressed row.
//! let N 128 16384 524288
//! buffer starts int N step 200
//! buffer lengths int N random 10 201
//! buffer columns int N*200 random 0 N
//! buffer values double N*200 random -1 1
//! buffer x double N random -1 1
//! buffer y double N zero
//! launch spmv_row N*32 32 starts lengths columns values x y
//! check y 1e-12
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void spmv_row(global const int* starts, global const int* lengths, global const int* columns,
                     global const double* values, global const double* x, global double* y) {
  local double partial[32];
  const int row = get_group_id(0), lane = get_local_id(0);
  const int begin = starts[row], end = begin + lengths[row];
  double sum = 0;
  for (int j = begin + lane; j < end; j += 32) sum += values[j] * x[columns[j]];
  partial[lane] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < 16) partial[lane] += partial[lane + 16];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < 8) partial[lane] += partial[lane + 8];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < 4) partial[lane] += partial[lane + 4];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0) y[row] = (partial[0] + partial[1]) + (partial[2] + partial[3]);
}
