// Cloud-in-cell deposit of charges onto a periodic grid, with float addition built from compare-and-swap.
//! let N 2048 131072 16777216
//! let G 32 256 2048
//! buffer positions float N*2 random 0 1
//! buffer charges float N random 0.5 1.5
//! buffer grid float G*G zero
//! launch deposit N 64 positions charges grid G
//! check grid 1e-5
void add_float(volatile global float* address, float value) {
  union {
    uint bits;
    float number;
  } seen, wanted;
  uint current = 0;
  do {
    seen.bits = current;
    wanted.number = seen.number + value;
    current = atomic_cmpxchg((volatile global uint*)address, seen.bits, wanted.bits);
  } while (current != seen.bits);
}
kernel void deposit(global const float2* positions, global const float* charges, global float* grid, int n) {
  int i = get_global_id(0);
  float2 p = positions[i] * (float)n, corner = floor(p), f = p - corner;
  int x0 = (int)corner.x % n, y0 = (int)corner.y % n, x1 = (x0 + 1) % n, y1 = (y0 + 1) % n;
  float q = charges[i];
  add_float(&grid[y0 * n + x0], q * (1.0f - f.x) * (1.0f - f.y));
  add_float(&grid[y0 * n + x1], q * f.x * (1.0f - f.y));
  add_float(&grid[y1 * n + x0], q * (1.0f - f.x) * f.y);
  add_float(&grid[y1 * n + x1], q * f.x * f.y);
}
