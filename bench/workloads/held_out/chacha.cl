// The ChaCha20 stream cipher (with an arbitrary starting state): each work-item encrypts one 64-byte block of bytes.
//! let BLOCKS 320 160000 8000000
//! buffer initial uint 16 random 0 4294967295
//! buffer plain uchar BLOCKS*64 random 0 256
//! buffer cipher uchar BLOCKS*64 zero
//! launch encrypt BLOCKS 160 initial plain cipher
//! check cipher 0
#define ROTL(v, n) (((v) << (n)) | ((v) >> (32 - (n))))
void quarter_round(uint* x, int a, int b, int c, int d) {
  x[a] += x[b];
  x[d] = ROTL(x[d] ^ x[a], 16);
  x[c] += x[d];
  x[b] = ROTL(x[b] ^ x[c], 12);
  x[a] += x[b];
  x[d] = ROTL(x[d] ^ x[a], 8);
  x[c] += x[d];
  x[b] = ROTL(x[b] ^ x[c], 7);
}
kernel void encrypt(constant uint* initial, global const uchar* plain, global uchar* cipher) {
  const uint block = get_global_id(0);
  uint start[16], x[16];
  for (int i = 0; i < 16; i++) start[i] = initial[i];
  start[12] += block;
  for (int i = 0; i < 16; i++) x[i] = start[i];
  for (int pair = 0; pair < 10; pair++) {
    for (int i = 0; i < 4; i++) quarter_round(x, i, 4 + i, 8 + i, 12 + i);
    for (int i = 0; i < 4; i++) quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
  }
  for (uint i = 0; i < 16; i++)
    vstore4(vload4(block * 16 + i, plain) ^ as_uchar4(x[i] + start[i]), block * 16 + i, cipher);
}
