// Gradient-directed demosaicing of a Bayer byte image: the formula depends on the parity of the row and the column.
//! let W 96 1920 7680
//! let H 60 1080 4320
//! buffer raw uchar W*H random 0 256
//! buffer out uchar W*H*4 zero
//! launch demosaic W,H 24,5 raw out W H
//! check out 0
int mirror(int i, int size) {
  return i < 0 ? -i : i >= size ? 2 * size - 2 - i : i;
}
#define AT(dx, dy) raw[mirror(y + (dy), height) * width + mirror(x + (dx), width)]
kernel void demosaic(global const uchar* raw, global uchar4* out, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int centre = AT(0, 0), west = AT(-1, 0), east = AT(1, 0), north = AT(0, -1), south = AT(0, 1);
  int3 colour;
  if ((x + y) % 2 == 1) {
    colour = (int3)((west + east) / 2, centre, (north + south) / 2);
  } else {
    const int bend_x = 2 * centre - AT(-2, 0) - AT(2, 0), bend_y = 2 * centre - AT(0, -2) - AT(0, 2);
    const bool along_row = abs(west - east) + abs(bend_x) < abs(north - south) + abs(bend_y);
    const int green = along_row ? (west + east) / 2 + bend_x / 4 : (north + south) / 2 + bend_y / 4;
    colour = (int3)(centre, green, (AT(-1, -1) + AT(1, -1) + AT(-1, 1) + AT(1, 1)) / 4);
  }
  if (y % 2 == 1) colour = colour.zyx;
  out[y * width + x] = (uchar4)(convert_uchar3_sat(colour), 255);
}
