// Scales short rows to a mean of zero and a range of one. A sub-group takes a row at a time, whatever its size.
//! let ROWS 256 32768 2097152
//! buffer in float ROWS*64 random -1 1
//! buffer out float ROWS*64 zero
//! launch standardize ROWS*4 64 in out
//! check out 1e-5
//! option -cl-std=CL3.0
#define WIDTH 64
#define ROWS_PER_GROUP 16
kernel void standardize(global const float* in, global float* out) {
  const uint lane = get_sub_group_local_id(), lanes = get_sub_group_size();
  for (uint r = get_sub_group_id(); r < ROWS_PER_GROUP; r += get_num_sub_groups()) {
    const size_t row = (get_group_id(0) * ROWS_PER_GROUP + r) * WIDTH;
    float sum = 0.0f, low = INFINITY, high = -INFINITY;
    for (uint i = 0; i < WIDTH; i += lanes) {
      const float x = in[row + i + lane];
      sum += x;
      low = fmin(low, x);
      high = fmax(high, x);
    }
    const float mean = sub_group_reduce_add(sum) / WIDTH;
    const float scale = 1.0f / (sub_group_reduce_max(high) - sub_group_reduce_min(low));
    for (uint i = 0; i < WIDTH; i += lanes) out[row + i + lane] = (in[row + i + lane] - mean) * scale;
  }
}
