// Stereo block matching on byte images: the disparity with the least sum of absolute differences, by a flat index.
//! let W 64 320 3840
//! let H 27 240 2160
//! buffer left uchar W*H random 0 256
//! buffer right uchar W*H random 0 256
//! buffer disparity uchar W*H zero
//! launch match_blocks W*H 96 left right disparity W H 2 16
//! check disparity 0
__kernel void match_blocks(__global const uchar* left, __global const uchar* right, __global uchar* disparity,
                           int width, int height, int radius, int range) {
  int id = get_global_id(0), x = id % width, y = id / width;
  if (x < radius + range || x >= width - radius || y < radius || y >= height - radius) {
    disparity[id] = 255;
    return;
  }
  uint best_cost = UINT_MAX;
  int best = 0;
  for (int d = 0; d < range; d++) {
    uint cost = 0;
    for (int j = -radius; j <= radius; j++)
      for (int i = -radius; i <= radius; i++)
        cost += abs_diff(left[(y + j) * width + x + i], right[(y + j) * width + x + i - d]);
    if (cost < best_cost) {
      best_cost = cost;
      best = d;
    }
  }
  disparity[id] = best;
}
