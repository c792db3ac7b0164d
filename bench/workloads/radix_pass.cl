// One radix-sort pass inside each work-group's block: per-item digit counts, a scan, then a stable scatter.
//! let N 8192 2097152 67108864
//! buffer in uint N random 0 4000000000
//! buffer out uint N zero
//! launch sort_digit N/32 64 in out 32 8
//! check out 0
#define RADIX 16
#define ITEMS 64
kernel void sort_digit(global const uint* in, global uint* out, uint per_item, uint shift) {
  local uint counts[RADIX * ITEMS], totals[RADIX];
  const uint t = get_local_id(0), first = get_global_id(0) * per_item;
  for (uint d = 0; d < RADIX; d++) counts[d * ITEMS + t] = 0;
  for (uint i = 0; i < per_item; i++) counts[((in[first + i] >> shift) & (RADIX - 1)) * ITEMS + t]++;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t < RADIX) {
    uint sum = 0;
    for (uint i = 0; i < ITEMS; i++) {
      uint count = counts[t * ITEMS + i];
      counts[t * ITEMS + i] = sum;
      sum += count;
    }
    totals[t] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint next[RADIX], base = get_group_id(0) * ITEMS * per_item;
  for (uint d = 0; d < RADIX; d++) {
    next[d] = base + counts[d * ITEMS + t];
    base += totals[d];
  }
  for (uint i = 0; i < per_item; i++) {
    uint key = in[first + i];
    out[next[(key >> shift) & (RADIX - 1)]++] = key;
  }
}
