// 3x3 median of a packed RGB image: bytes, three to a pixel, sorted in a private array.
//! let W 120 640 7680
//! let H 90 360 4320
//! buffer in uchar W*H*3 random 0 256
//! buffer out uchar W*H*3 zero
//! launch median W,H 10,10 in out W H
//! check out 0
kernel void median(global const uchar* in, global uchar* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  for (int channel = 0; channel < 3; channel++) {
    uchar window[9];
    int count = 0;
    for (int dy = -1; dy <= 1; dy++)
      for (int dx = -1; dx <= 1; dx++) {
        int sx = min(max(x + dx, 0), width - 1), sy = min(max(y + dy, 0), height - 1);
        window[count++] = in[(sy * width + sx) * 3 + channel];
      }
    for (int i = 0; i < 5; i++)
      for (int j = i + 1; j < 9; j++)
        if (window[j] < window[i]) {
          uchar swapped = window[i];
          window[i] = window[j];
          window[j] = swapped;
        }
    out[(y * width + x) * 3 + channel] = window[4];
  }
}
