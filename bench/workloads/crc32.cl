// CRC-32 of packets of uneven length, a byte at a time, with a table that each work-group builds in local memory.
//! let N 192 12288 786432
//! buffer data uchar N*600 random 0 256
//! buffer lengths uint N random 64 601
//! buffer sums uint N zero
//! launch checksum N 96 data lengths sums 600
//! check sums 0
kernel void checksum(global const uchar* data, global const uint* lengths, global uint* sums, uint pitch) {
  local uint table[256];
  for (uint i = get_local_id(0); i < 256; i += get_local_size(0)) {
    uint c = i;
    for (int bit = 0; bit < 8; bit++) c = (c & 1) ? 0xEDB88320u ^ (c >> 1) : c >> 1;
    table[i] = c;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  size_t id = get_global_id(0);
  global const uchar* p = data + id * pitch;
  uint crc = ~0u, left = lengths[id];
  while (left--) crc = table[(crc ^ *p++) & 0xFF] ^ (crc >> 8);
  sums[id] = ~crc;
}
