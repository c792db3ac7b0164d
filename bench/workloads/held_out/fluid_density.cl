// Smoothed-particle density from the 27 cells around each particle; cells hold uneven numbers of particles.
//! let G 4 18 96
//! let CELLS G*G*G
//! buffer counts uint CELLS random 3 13
//! buffer particles float CELLS*12*4 random 0 1
//! buffer density float CELLS*12 zero
//! launch find_density CELLS*12 48 counts particles density G 0.95
//! check density 1e-5
#define CAPACITY 12
kernel void find_density(global const uint* counts, global const float4* particles, global float* density, uint side,
                         float h) {
  uint id = get_global_id(0), cell = id / CAPACITY;
  if (id % CAPACITY >= counts[cell]) return;
  int3 home = (int3)(cell % side, cell / side % side, cell / (side * side));
  float3 position = particles[id].xyz;
  float sum = 0.0f;
  for (int z = -1; z <= 1; z++)
    for (int y = -1; y <= 1; y++)
      for (int x = -1; x <= 1; x++) {
        int3 c = home + (int3)(x, y, z);
        if (any(c < 0) || any(c >= (int)side)) continue;
        uint other = (c.z * side + c.y) * side + c.x;
        for (uint j = 0; j < counts[other]; j++) {
          float4 p = particles[other * CAPACITY + j];
          float3 d = p.xyz + (float3)(x, y, z) - position;
          float gap = h * h - dot(d, d);
          if (gap > 0.0f) sum += p.w * gap * gap * gap;
        }
      }
  density[id] = sum * 315.0f / (64.0f * M_PI_F * pown(h, 9));
}
