// Hue and saturation adjustment of packed 3-byte pixels through HSV, with a switch on the sector, in groups of 100.
//! let N 9973 1999993 66355201
//! buffer in uchar N*3 random 0 256
//! buffer out uchar N*3 zero
//! launch adjust N+99/100*100 100 in out N 0.7137 0.8311
//! check out 1e-2
kernel void adjust(global const uchar* in, global uchar* out, uint count, float turn, float saturation) {
  size_t i = get_global_id(0);
  if (i >= count) return;
  float3 c = convert_float3(vload3(i, in));
  float v = fmax(c.x, fmax(c.y, c.z)), range = v - fmin(c.x, fmin(c.y, c.z));
  float h = 0.0f, s = 0.0f;
  if (range > 0.0f) {
    s = saturation * range / v;
    if (v == c.x)
      h = (c.y - c.z) / range;
    else if (v == c.y)
      h = 2.0f + (c.z - c.x) / range;
    else
      h = 4.0f + (c.x - c.y) / range;
  }
  h = fmod(h + turn + 6.0f, 6.0f);
  int sector = (int)h;
  float f = h - sector, p = v * (1.0f - s), q = v * (1.0f - s * f), t = v * (1.0f - s * (1.0f - f));
  switch (sector) {
    case 0: c = (float3)(v, t, p); break;
    case 1: c = (float3)(q, v, p); break;
    case 2: c = (float3)(p, v, t); break;
    case 3: c = (float3)(p, q, v); break;
    case 4: c = (float3)(t, p, v); break;
    default: c = (float3)(v, p, q);
  }
  vstore3(convert_uchar3_sat_rte(c), i, out);
}
