// The rounds of AES in counter mode (with an arbitrary S-box and round keys): a state of bytes, and table look-ups.
//! let N 1024 131072 16777216
//! buffer sbox uchar 256 random 0 256
//! buffer keys uchar 176 random 0 256
//! buffer data uchar N*16 random 0 256
//! launch encrypt N 128 data sbox keys 10
//! check data 0
uchar times_two(uchar b) {
  return (b << 1) ^ (b & 0x80 ? 0x1b : 0);
}
void mix_columns(uchar* s) {
  for (int c = 0; c < 16; c += 4) {
    uchar first = s[c], all = s[c] ^ s[c + 1] ^ s[c + 2] ^ s[c + 3];
    for (int r = 0; r < 4; r++) s[c + r] ^= all ^ times_two(s[c + r] ^ (r == 3 ? first : s[c + r + 1]));
  }
}
kernel void encrypt(global uchar* data, constant uchar* sbox, constant uchar* keys, uint rounds) {
  const uint block = get_global_id(0);
  uchar state[16], shifted[16];
  for (uint i = 0; i < 16; i++) state[i] = (i < 4 ? block >> (8 * i) : 0xa5) ^ keys[i];
  for (uint turn = 1; turn <= rounds; turn++) {
    for (uint i = 0; i < 16; i++) shifted[i] = sbox[state[(i + 4 * (i % 4)) % 16]];
    if (turn < rounds) mix_columns(shifted);
    for (uint i = 0; i < 16; i++) state[i] = shifted[i] ^ keys[16 * turn + i];
  }
  for (uint i = 0; i < 16; i++) data[16 * block + i] ^= state[i];
}
