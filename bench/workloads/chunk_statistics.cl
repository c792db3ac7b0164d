// Minimum, maximum, mean and variance of one contiguous chunk per work-item, in groups of one.
//! let N 30011 6000011 200000033
//! let ITEMS 16 256 65536
//! buffer samples float N random -3 5
//! buffer statistics float ITEMS*4 zero
//! launch summarize ITEMS 1 samples statistics N
//! check statistics 1e-4
kernel void summarize(global const float* samples, global float4* statistics, uint n) {
  uint id = get_global_id(0);
  uint chunk = (n + get_global_size(0) - 1) / get_global_size(0);
  uint begin = min(id * chunk, n), end = min(begin + chunk, n);
  float low = FLT_MAX, high = -FLT_MAX, sum = 0.0f, squares = 0.0f;
  for (uint i = begin; i < end; ++i) {
    float v = samples[i];
    if (v < low) low = v;
    if (v > high) high = v;
    sum += v;
    squares += v * v;
  }
  if (begin < end) {
    float mean = sum / (end - begin);
    statistics[id] = (float4)(low, high, mean, squares / (end - begin) - mean * mean);
  }
}
