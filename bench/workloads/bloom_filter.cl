// 64-bit hashing of 32-byte keys, then probes of a Bloom filter that stop at the first clear bit.
//! let N 4096 786432 33554432
//! let WORDS 1021 65521 4194301
//! buffer keys uint N*8 random 0 4294967295
//! buffer filter uint WORDS random 0 4294967295
//! buffer hashes uint N*2 zero
//! buffer found uchar N zero
//! launch probe N auto keys filter hashes found 4 WORDS 5
//! check hashes 0
//! check found 0
ulong avalanche(ulong h) {
  h = (h ^ (h >> 30)) * 0xBF58476D1CE4E5B9UL;
  h = (h ^ (h >> 27)) * 0x94D049BB133111EBUL;
  return h ^ (h >> 31);
}
kernel void probe(global const ulong* keys, global const uint* filter, global ulong* hashes, global uchar* found,
                  uint key_words, uint filter_words, uint probes) {
  size_t id = get_global_id(0);
  ulong h = key_words;
  for (uint i = 0; i < key_words; i++) h = rotate(h ^ avalanche(keys[id * key_words + i]), 27UL) * 5 + 0x9E3779B9UL;
  hashes[id] = h = avalanche(h);
  ulong stride = mul_hi(h, 0x9E3779B97F4A7C15UL) | 1, bits = (ulong)filter_words * 32;
  bool present = true;
  for (uint i = 0; i < probes && present; i++, h += stride) {
    ulong bit = h % bits;
    present = (filter[bit / 32] >> (bit % 32)) & 1;
  }
  found[id] = present;
}
