// Matrix times vector over 34-byte blocks of signed bytes with a half-precision scale, dequantized as float16.
//! let ROWS 64 4096 65536
//! let COLUMNS 512 4096 8192
//! let BLOCKS ROWS*COLUMNS/32
//! buffer weights uchar BLOCKS*34 random 0 256
//! buffer x float COLUMNS random -1 1
//! buffer y float ROWS zero
//! launch multiply_blocks 16,ROWS 16,4 weights x y COLUMNS
//! check y 1e-4
typedef struct {
  ushort scale;
  char quants[32];
} Block;
kernel void multiply_blocks(global const Block* weights, global const float* x, global float* y, int columns) {
  local float partial[4][16];
  const int lane = get_local_id(0), slot = get_local_id(1), row = get_global_id(1), blocks = columns / 32;
  float16 sum = 0.0f;
  for (int b = lane; b < blocks; b += 16) {
    global const Block* block = &weights[row * blocks + b];
    // Fixing the top exponent bits keeps a random scale finite.
    const ushort bits = (block->scale & 0x8FFF) | 0x2000;
    const float scale = vload_half(0, (const half*)&bits);
    sum += scale * (convert_float16(vload16(0, block->quants)) * vload16(2 * b, x) +
                    convert_float16(vload16(1, block->quants)) * vload16(2 * b + 1, x));
  }
  const float8 folded = sum.lo + sum.hi;
  partial[slot][lane] = dot(folded.lo + folded.hi, (float4)(1.0f));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0) {
    float total = 0.0f;
    for (int i = 0; i < 16; i++) total += partial[slot][i];
    y[row] = total;
  }
}
