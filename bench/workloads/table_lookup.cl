// Cross-section look-ups: a binary search of an energy grid, then interpolation over a material's list of nuclides.
//! let N 1024 131072 16777216
//! let POINTS 500 8000 100000
//! buffer grid int POINTS step 1000
//! buffer energies int N random 0 POINTS-1*1000
//! buffer materials uchar N random 0 12
//! buffer counts int 12 random 2 17
//! buffer nuclides int 192 random 0 20
//! buffer densities float 192 random 0 1
//! buffer sections float POINTS*20*4 random 0 1
//! buffer out float N*4 zero
//! launch look_up 32,N/128,4 32,2,2 grid POINTS energies materials counts nuclides densities sections out
//! check out 1e-5
long find_interval(global const int* grid, long size, int energy) {
  long low = 0, high = size - 1;
  while (high - low > 1) {
    long middle = low + (high - low) / 2;
    if (grid[middle] > energy)
      high = middle;
    else
      low = middle;
  }
  return low;
}
kernel void look_up(global const int* grid, int points, global const int* energies, global const uchar* materials,
                    global const int* counts, global const int* nuclides, global const float* densities,
                    global const float4* sections, global float4* out) {
  size_t id = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  int material = materials[id];
  long at = find_interval(grid, points, energies[id]);
  float f = (float)(energies[id] - grid[at]) / (grid[at + 1] - grid[at]);
  float4 total = 0.0f;
  for (int j = 0; j < counts[material]; j++) {
    global const float4* pair = sections + nuclides[material * 16 + j] * points + at;
    total += densities[material * 16 + j] * mix(pair[0], pair[1], f);
  }
  out[id] = total;
}
