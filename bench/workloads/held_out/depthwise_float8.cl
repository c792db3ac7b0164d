// A 5x5 depthwise convolution with hard swish on channels-last data, eight channels per work-item, by a flat index.
//! let BATCH 1 16 1024
//! let SIDE 14 28 28
//! let C 72 240 240
//! let COUNT BATCH*SIDE*SIDE*C
//! buffer in float COUNT random -1 1
//! buffer weights float C*25 random -1 1
//! buffer bias float C random -1 1
//! buffer out float COUNT zero
//! launch depthwise COUNT/8 49 in weights bias out SIDE C/8 5
//! check out 1e-5
kernel void depthwise(global const float8* in, global const float8* weights, global const float8* bias,
                      global float8* out, int side, int slices, int size) {
  const int id = get_global_id(0), slice = id % slices, pixel = id / slices;
  const int x = pixel % side, y = pixel / side % side, n = pixel / (side * side);
  float8 sum = bias[slice];
  for (int ky = 0; ky < size; ky++) {
    const int sy = y + ky - size / 2;
    if (sy < 0 || sy >= side) continue;
    for (int kx = 0; kx < size; kx++) {
      const int sx = x + kx - size / 2;
      if (sx < 0 || sx >= side) continue;
      sum = mad(in[((n * side + sy) * side + sx) * slices + slice], weights[(ky * size + kx) * slices + slice], sum);
    }
  }
  out[id] = sum * clamp(sum + 3.0f, 0.0f, 6.0f) / 6.0f;
}
