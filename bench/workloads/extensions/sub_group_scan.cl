// Running sums along rows: a sub-group scans one piece after another, and carries the total.
//! let ROWS 64 4096 262144
//! buffer in int ROWS*512 random 0 100
//! buffer out int ROWS*512 zero
//! launch running_sums ROWS*4 64 in out
//! check out 0
//! option -cl-std=CL3.0
#define WIDTH 512
#define ROWS_PER_GROUP 16
kernel void running_sums(global const int* in, global int* out) {
  const uint lane = get_sub_group_local_id(), lanes = get_sub_group_size();
  for (uint r = get_sub_group_id(); r < ROWS_PER_GROUP; r += get_num_sub_groups()) {
    const size_t row = (get_group_id(0) * ROWS_PER_GROUP + r) * WIDTH;
    int carry = 0;
    for (uint i = 0; i < WIDTH; i += lanes) {
      const int x = in[row + i + lane];
      out[row + i + lane] = carry + sub_group_scan_inclusive_add(x);
      carry += sub_group_reduce_add(x);
    }
  }
}
