// Bilinear resize of a grey byte image in fixed point, in 7x9 groups with a rounded-up range.
//! let W 100 1920 7680
//! let H 75 1080 4320
//! let SW W*5/7
//! let SH H*5/7
//! buffer in uchar SW*SH random 0 256
//! buffer out uchar W*H zero
//! launch resize W+6/7*7,H+8/9*9 7,9 in SW SH out W H SW*65536/W SH*65536/H
//! check out 0
__kernel void resize(__global const uchar* src, int src_cols, int src_rows, __global uchar* dst, int cols, int rows,
                     int scale_x, int scale_y) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < cols && y < rows) {
    int fx = max(x * scale_x + scale_x / 2 - 32768, 0), fy = max(y * scale_y + scale_y / 2 - 32768, 0);
    int x0 = fx >> 16, y0 = fy >> 16, x1 = min(x0 + 1, src_cols - 1), y1 = min(y0 + 1, src_rows - 1);
    int u = (fx >> 8) & 255, v = (fy >> 8) & 255;
    int top = src[mad24(y0, src_cols, x0)] * (256 - u) + src[mad24(y0, src_cols, x1)] * u;
    int bottom = src[mad24(y1, src_cols, x0)] * (256 - u) + src[mad24(y1, src_cols, x1)] * u;
    dst[mad24(y, cols, x)] = convert_uchar_sat((top * (256 - v) + bottom * v + 32768) >> 16);
  }
}
