// Padded 3x3 average pooling of channels-last data by a flat unsigned index, then layer norm with one item per pixel.
//! let BATCH 1 16 512
//! let SIDE 14 56 56
//! let OUT SIDE/2
//! let C 96
//! let PIXELS BATCH*OUT*OUT
//! buffer in float BATCH*SIDE*SIDE*C random -1 1
//! buffer gain float C random 0.5 1.5
//! buffer bias float C random -1 1
//! buffer out float PIXELS*C zero
//! launch average_pool PIXELS*C auto in out C SIDE OUT 3 2 1
//! launch layer_norm PIXELS 49 out gain bias C 0.00001
//! check out 1e-5
kernel void average_pool(global const float* in, global float* out, uint channels, uint side, uint out_side, int window,
                         int stride, int pad) {
  uint index = get_global_id(0);
  uint c = index % channels, ox = (index / channels) % out_side, oy = (index / channels / out_side) % out_side;
  uint n = index / channels / out_side / out_side;
  int x0 = (int)ox * stride - pad, y0 = (int)oy * stride - pad;
  int x1 = min(x0 + window, (int)side), y1 = min(y0 + window, (int)side);
  x0 = max(x0, 0);
  y0 = max(y0, 0);
  float sum = 0.0f;
  for (int y = y0; y < y1; ++y)
    for (int x = x0; x < x1; ++x) sum += in[((n * side + y) * side + x) * channels + c];
  out[index] = sum / ((y1 - y0) * (x1 - x0));
}
kernel void layer_norm(global float* data, global const float* gain, global const float* bias, uint channels,
                       float epsilon) {
  global float* row = data + get_global_id(0) * channels;
  float mean = 0.0f, variance = 0.0f;
  for (uint c = 0; c < channels; ++c) mean += row[c];
  mean /= channels;
  for (uint c = 0; c < channels; ++c) variance += (row[c] - mean) * (row[c] - mean);
  float scale = rsqrt(variance / channels + epsilon);
  for (uint c = 0; c < channels; ++c) row[c] = (row[c] - mean) * scale * gain[c] + bias[c];
}
