// Each runs from source and from SPIR-V, in two groups of 32 items, and must give the same bits.

kernel void arithmetic(global float* out, global const float* in) {
  const int i = get_global_id(0);
  const float4 v = vload4(i / 4, in);
  float whole;
  out[i] = in[i] * in[63 - i] + sqrt(fabs(v.y)) / (dot(v, v) + 1) + fract(v.z, &whole) * whole;
  out[i] += isgreater(v.x, v.y) + convert_uchar_sat_rte(v.w * 40) + fmod(v, 0.7f).z;
}

kernel void groups(global int* out, global const float* in) {
  local float tile[32];
  local int count;
  const size_t l = get_local_id(0);
  if (l == 0) count = 0;
  event_t copy = async_work_group_copy(tile, in + get_group_id(0) * 32, 32, 0);
  wait_group_events(1, &copy);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (tile[31 - l] > 0) atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = count + 100 * work_group_scan_inclusive_add((int)tile[l]);
}

global int counter = 5;
constant int kPrimes[] = {2, 3, 5, 7};

kernel void variables(global int* out, global const float* in) {
  if (get_global_id(0) == 0) out[0] = counter++ + kPrimes[(int)in[0] & 3];
}

typedef struct {
  char tag;
  float4 scale;
  long offset;
} Settings;

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void by_value(global float* out, Settings settings) {
  out[get_global_id(0)] = settings.tag + settings.scale.z * get_global_id(0) + settings.offset;
}

constant sampler_t kClamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float red(read_only image2d_t image, sampler_t sampler, int x) {
  return read_imagef(image, sampler, (int2)(x, 0)).x;
}

kernel void images(global float* out, read_only image2d_t image, sampler_t sampler) {
  const int x = get_global_id(0);
  out[x] = red(image, kClamped, x) + 10 * red(image, sampler, x) + 100 * get_image_width(image);
}

kernel void prints(int number) {
  printf("%d %s %.1f\n", number, "and", number * 0.5f);
}
