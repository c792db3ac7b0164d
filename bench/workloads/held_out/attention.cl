// Attention with a running softmax: one query per work-item, its vector and its result in private arrays.
//! let HEADS 2 8 64
//! let TOKENS 32 256 2048
//! buffer queries float HEADS*TOKENS*32 random -1 1
//! buffer keys float HEADS*TOKENS*32 random -1 1
//! buffer values float HEADS*TOKENS*32 random -1 1
//! buffer out float HEADS*TOKENS*32 zero
//! launch attend TOKENS,HEADS 32,1 queries keys values out TOKENS 0.177
//! check out 1e-4
#define DIM 32
kernel void attend(global const float* queries, global const float* keys, global const float* values, global float* out,
                   uint tokens, float scale) {
  const uint token = get_global_id(0);
  const size_t head = get_global_id(1) * tokens * DIM;
  float q[DIM], result[DIM];
  for (uint d = 0; d < DIM; d++) {
    q[d] = queries[head + token * DIM + d] * scale;
    result[d] = 0.0f;
  }
  float peak = -INFINITY, total = 0.0f;
  for (uint t = 0; t < tokens; t++) {
    float score = 0.0f;
    for (uint d = 0; d < DIM; d++) score += q[d] * keys[head + t * DIM + d];
    const float new_peak = fmax(peak, score), fade = exp(peak - new_peak), weight = exp(score - new_peak);
    for (uint d = 0; d < DIM; d++) result[d] = result[d] * fade + weight * values[head + t * DIM + d];
    total = total * fade + weight;
    peak = new_peak;
  }
  for (uint d = 0; d < DIM; d++) out[head + token * DIM + d] = result[d] / total;
}
