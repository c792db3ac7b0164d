// Covariance matrix of a table of observations: column means, centring by a flat index, then the upper triangle.
//! let ROWS 100 800 8000
//! let COLUMNS 45 450 3600
//! buffer data float ROWS*COLUMNS random -1 3
//! buffer means float COLUMNS zero
//! buffer centred float ROWS*COLUMNS zero
//! buffer out float COLUMNS*COLUMNS zero
//! launch column_means COLUMNS 45 data means ROWS COLUMNS
//! launch centre ROWS*COLUMNS auto data means centred COLUMNS
//! launch covariance COLUMNS,COLUMNS 15,5 centred out ROWS COLUMNS
//! check out 1e-4
__kernel void column_means(__global const float* data, __global float* means, unsigned rows, unsigned columns) {
  unsigned j = get_global_id(0);
  if (j < columns) {
    means[j] = 0.0f;
    for (unsigned i = 0; i < rows; i++) means[j] += data[i * columns + j];
    means[j] /= (float)rows;
  }
}
__kernel void centre(__global const float* data, __global const float* means, __global float* centred,
                     unsigned columns) {
  unsigned i = get_global_id(0);
  centred[i] = data[i] - means[i % columns];
}
__kernel void covariance(__global const float* data, __global float* out, unsigned rows, unsigned columns) {
  unsigned b = get_global_id(0), a = get_global_id(1);
  if (b < a || b >= columns) return;
  float sum = 0.0f;
  for (unsigned i = 0; i < rows; i++) sum += data[i * columns + a] * data[i * columns + b];
  out[a * columns + b] = out[b * columns + a] = sum / (rows - 1);
}
