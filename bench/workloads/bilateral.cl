// Edge-preserving blur of a grey image, staged through a local tile with a halo.
//! let W 96 648 7680
//! let H 72 360 4320
//! buffer in uchar W*H random 0 256
//! buffer out uchar W*H zero
//! launch bilateral W,H 24,12 in out W H 2.0 40.0
//! check out 0.01
#define RADIUS 2
#define TILE_W (24 + 2 * RADIUS)
#define TILE_H (12 + 2 * RADIUS)
kernel void bilateral(global const uchar* in, global uchar* out, int width, int height, float sigma_space,
                      float sigma_value) {
  local float tile[TILE_H][TILE_W];
  const int lx = get_local_id(0), ly = get_local_id(1);
  const int left = get_group_id(0) * get_local_size(0) - RADIUS, top = get_group_id(1) * get_local_size(1) - RADIUS;
  for (int i = ly * get_local_size(0) + lx; i < TILE_W * TILE_H; i += get_local_size(0) * get_local_size(1)) {
    const int tx = i % TILE_W, ty = i / TILE_W;
    tile[ty][tx] = in[clamp(top + ty, 0, height - 1) * width + clamp(left + tx, 0, width - 1)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const float centre = tile[ly + RADIUS][lx + RADIUS];
  float sum = 0.0f, total = 0.0f;
  for (int dy = -RADIUS; dy <= RADIUS; dy++)
    for (int dx = -RADIUS; dx <= RADIUS; dx++) {
      const float value = tile[ly + RADIUS + dy][lx + RADIUS + dx], step = value - centre;
      const float weight = exp(-(dx * dx + dy * dy) / (2 * sigma_space * sigma_space) -
                               step * step / (2 * sigma_value * sigma_value));
      sum += weight * value;
      total += weight;
    }
  out[get_global_id(1) * width + get_global_id(0)] = convert_uchar_sat(sum / total + 0.5f);
}
