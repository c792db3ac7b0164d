// A 5 x 5 convolution of RGBA bytes with signed weights, into a sum that saturates.
//! let N 128 1024 8192
//! buffer in uchar N+5*N*4 random 0 256
//! buffer weights uchar 100 random 0 256
//! buffer out int N*N zero
//! launch convolve N,N auto in weights out N
//! check out 0
//! option -cl-std=CL3.0
kernel void convolve(global const uchar4* in, constant char4* weights, global int* out, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  int sum = 0;
  for (int dy = 0; dy < 5; dy++) {
    for (int dx = 0; dx < 5; dx++) sum = dot_acc_sat(in[(y + dy) * n + x + dx], weights[dy * 5 + dx], sum);
  }
  out[y * n + x] = sum;
}
