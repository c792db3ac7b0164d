// Separable blur with a run-time radius: rows, then columns, each through a local tile with a halo.
//! let W 128 1536 8192
//! let H 64 1024 8192
//! let R 7
//! buffer in float W*H random 0 1
//! buffer weights float R*2+1 random 0 0.13
//! buffer rows float W*H zero
//! buffer out float W*H zero
//! launch blur_rows W,H 64,4 in rows weights local:R*2+64*4*4 W R
//! launch blur_columns W,H 16,16 rows out weights local:R*2+16*16*4 W H R
//! check out 1e-5
kernel void blur_rows(global const float* in, global float* out, constant float* weights, local float* tile, int width,
                      int radius) {
  const int lx = get_local_id(0), y = get_global_id(1), size = get_local_size(0);
  const int span = size + 2 * radius, left = (int)get_group_id(0) * size - radius;
  local float* line = tile + get_local_id(1) * span;
  for (int i = lx; i < span; i += size) line[i] = in[y * width + clamp(left + i, 0, width - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0.0f;
  for (int k = -radius; k <= radius; k++) sum += weights[k + radius] * line[lx + radius + k];
  out[y * width + get_global_id(0)] = sum;
}
kernel void blur_columns(global const float* in, global float* out, constant float* weights, local float* tile,
                         int width, int height, int radius) {
  const int lx = get_local_id(0), ly = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
  const int pitch = get_local_size(0), size = get_local_size(1);
  tile[(ly + radius) * pitch + lx] = in[y * width + x];
  if (ly < radius) {
    tile[ly * pitch + lx] = y >= radius ? in[(y - radius) * width + x] : 0.0f;
    tile[(ly + radius + size) * pitch + lx] = y + size < height ? in[(y + size) * width + x] : 0.0f;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0.0f;
  for (int k = 0; k <= 2 * radius; k++) sum += weights[k] * tile[(ly + k) * pitch + lx];
  out[y * width + x] = sum;
}
