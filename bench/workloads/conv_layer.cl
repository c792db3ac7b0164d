// A padded 3x3 convolution layer with ReLU, then 2x2 max pooling: one flat index each, split with / and %.
//! let S 14 56 224
//! let C 8 24 128
//! buffer in float C*S*S random -1 1
//! buffer weights float C*C*9 random -1 1
//! buffer bias float C random -1 1
//! buffer maps float C*S*S zero
//! buffer pooled float C*S*S/4 zero
//! launch convolve C*S*S 49 in weights bias maps C S S 3 1
//! launch pool C*S*S/4 auto maps pooled S/2 S/2
//! check pooled 1e-5
kernel void convolve(global const float* in, global const float* weights, global const float* bias, global float* out,
                     int channels, int height, int width, int size, int pad) {
  const int index = get_global_id(0);
  const int x = index % width, y = (index / width) % height, filter = index / width / height;
  float sum = bias[filter];
  for (int c = 0; c < channels; c++)
    for (int ky = 0; ky < size; ky++)
      for (int kx = 0; kx < size; kx++) {
        const int sy = y + ky - pad, sx = x + kx - pad;
        if (sy >= 0 && sy < height && sx >= 0 && sx < width)
          sum += in[(c * height + sy) * width + sx] * weights[((filter * channels + c) * size + ky) * size + kx];
      }
  out[index] = sum > 0.0f ? sum : 0.0f;
}
kernel void pool(global const float* in, global float* out, int height, int width) {
  const int index = get_global_id(0);
  const int x = index % width, y = (index / width) % height, c = index / (width * height);
  global const float* corner = in + (c * 2 * height + 2 * y) * 2 * width + 2 * x;
  out[index] = fmax(fmax(corner[0], corner[1]), fmax(corner[2 * width], corner[2 * width + 1]));
}
