// Substitutes 3-bit digits through a table that the lanes hold, and mixes neighbours. Needs sub-groups of at least eight.
//! let N 16384 1048576 67108864
//! buffer in uint N random 0 1073741824
//! buffer table uint 8 random 0 1073741824
//! buffer out uint N zero
//! launch substitute N 64 in table out
//! check out 0
//! option -cl-std=CL3.0
kernel void substitute(global const uint* in, global const uint* table, global uint* out) {
  const uint place = get_sub_group_local_id() % 8, entry = table[place];
  const uint digits = in[get_global_id(0)];
  uint hash = 0;
  for (uint shift = 0; shift < 30; shift += 3) {
    hash = hash * 3 + sub_group_shuffle(entry, digits >> shift & 7);
    const uint before = sub_group_shuffle_up(hash, 1), after = sub_group_shuffle_down(hash, 1);
    hash ^= (place > 0 ? before : 0) + (place < 7 ? after : 0);
  }
  out[get_global_id(0)] = hash;
}
