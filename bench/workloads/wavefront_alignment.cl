// Global alignment by anti-diagonals: one launch per diagonal of blocks, one barrier per diagonal inside a block.
//! let BLOCKS 4 80 512
//! let N BLOCKS*16
//! let PITCH N+1
//! buffer first uchar N random 0 20
//! buffer second uchar N random 0 20
//! buffer similarity int 400 random -4 9
//! buffer score int PITCH*PITCH zero
//! rounds BLOCKS*2-1
//! launch align_diagonal N 16 first second similarity score PITCH BLOCKS 3 round
//! check score 0
#define B 16
kernel void align_diagonal(global const uchar* first, global const uchar* second, constant int* similarity,
                           global int* score, int pitch, int blocks, int gap, int diagonal) {
  local int cell[B + 1][B + 1], match[B][B];
  int t = get_local_id(0), bx = get_group_id(0), by = diagonal - bx;
  if (by < 0 || by >= blocks) return;
  int corner = by * B * pitch + bx * B;
  for (int r = 0; r < B; r++) match[r][t] = similarity[first[by * B + r] * 20 + second[bx * B + t]];
  if (t == 0) cell[0][0] = score[corner];
  cell[0][t + 1] = score[corner + t + 1];
  cell[t + 1][0] = score[corner + (t + 1) * pitch];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int wave = 0; wave < 2 * B - 1; wave++) {
    int r = wave - t;
    if (r >= 0 && r < B) cell[r + 1][t + 1] = max(cell[r][t] + match[r][t], max(cell[r][t + 1], cell[r + 1][t]) - gap);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int r = 1; r <= B; r++) score[corner + r * pitch + t + 1] = cell[r][t + 1];
}
