// A 63-tap FIR filter with a soft limiter, vectorized by hand: eight outputs per work-item from unaligned loads.
//! let N 4800 2400000 120000000
//! buffer in float N+64 random -1 1
//! buffer taps float 63 random -0.3 0.3
//! buffer out float N zero
//! launch fir N/8 60 in taps out 63
//! check out 1e-5
kernel void fir(global const float* in, constant float* taps, global float8* out, unsigned tap_count) {
  const size_t id = get_global_id(0);
  float8 sum = (float8)(0.0f);
  for (unsigned k = 0; k < tap_count; k++) sum = fma((float8)(taps[k]), vload8(0, in + id * 8 + k), sum);
  const float8 level = fabs(sum);
  out[id] = select(sum, copysign(2.0f - 1.0f / fmax(level, 1.0f), sum), level > 1.0f);
}
