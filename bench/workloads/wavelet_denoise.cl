// One scale of an edge-avoiding wavelet transform: 25 nearest-pixel image reads, weighted on float4 colours.
//! let W 48 512 7680
//! let H 32 384 4320
//! image picture W H
//! buffer coarse float W*H*4 zero
//! buffer detail float W*H*4 zero
//! launch decompose W,H 16,8 picture coarse detail W H 1 2.5
//! check coarse 1e-3
//! check detail 1e-3
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant float taps[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
kernel void decompose(read_only image2d_t in, global float4* coarse, global float4* detail, const int width,
                      const int height, const int scale, const float sharpness) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  const int spacing = 1 << scale;
  const float4 pixel = read_imagef(in, nearest, (int2)(x, y));
  float4 sum = 0.0f, total = 0.0f;
  for (int j = 0; j < 5; j++)
    for (int i = 0; i < 5; i++) {
      const float4 other = read_imagef(in, nearest, (int2)(x + spacing * (i - 2), y + spacing * (j - 2)));
      const float4 d = (pixel - other) * (pixel - other);
      const float luma = native_exp(-sharpness * d.x), chroma = native_exp(-sharpness * (d.y + d.z));
      const float4 w = taps[i] * taps[j] * (float4)(luma, chroma, chroma, 1.0f);
      sum += w * other;
      total += w;
    }
  sum /= total;
  sum.w = pixel.w;
  coarse[y * width + x] = sum;
  detail[y * width + x] = pixel - sum;
}
