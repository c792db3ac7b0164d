// For each vector of 64 unsigned bytes, the centre with which it has the greatest dot product.
//! let N 1024 65536 4194304
//! buffer vectors uchar N*64 random 0 256
//! buffer centres uchar 64*64 random 0 256
//! buffer nearest int N zero
//! launch search N auto vectors centres nearest 64
//! check nearest 0
//! option -cl-std=CL3.0
#define WORDS 16
kernel void search(global const uchar4* vectors, global const uchar4* centres, global int* nearest, int count) {
  const size_t i = get_global_id(0), n = get_global_size(0);
  uint best = 0;
  int winner = 0;
  for (int c = 0; c < count; c++) {
    uint score = 0;
    for (int w = 0; w < WORDS; w++) score += dot(vectors[w * n + i], centres[c * WORDS + w]);
    if (score > best) {
      best = score;
      winner = c;
    }
  }
  nearest[i] = winner;
}
