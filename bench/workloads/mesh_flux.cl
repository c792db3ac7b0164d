// Finite-volume fluxes over an unstructured mesh: four neighbours per cell, with negative codes for walls and inlets.
//! let N 1536 196608 12582912
//! buffer neighbours int N*4 random 0-N/16 N
//! buffer normals float N*8 random -1 1
//! buffer state float N*3 random 1 2
//! buffer flux float N*3 zero
//! launch compute_flux N 192 neighbours normals state flux N
//! check flux 1e-5
#define GRAVITY 9.81f
__kernel void compute_flux(__global int* neighbours, __global float* normals, __global float* state,
                           __global float* flux, int cells) {
  const int i = get_global_id(0);
  if (i >= cells) return;
  float h = state[i];
  float2 q = (float2)(state[i + cells], state[i + 2 * cells]);
  float speed = length(q) / h + sqrt(GRAVITY * h), pressure = 0.5f * GRAVITY * h * h;
  float mass = 0.0f;
  float2 momentum = 0.0f;
  for (int j = 0; j < 4; j++) {
    int other = neighbours[i + j * cells];
    float2 n = (float2)(normals[i + 2 * j * cells], normals[i + (2 * j + 1) * cells]);
    if (other >= 0) {
      float h2 = state[other];
      float2 q2 = (float2)(state[other + cells], state[other + 2 * cells]);
      float damping = length(n) * fmax(speed, length(q2) / h2 + sqrt(GRAVITY * h2));
      mass += 0.5f * (dot(q + q2, n) - damping * (h2 - h));
      momentum += 0.5f * (q * dot(q, n) / h + q2 * dot(q2, n) / h2 - damping * (q2 - q));
      momentum += 0.5f * (pressure + 0.5f * GRAVITY * h2 * h2) * n;
    } else if (other & 1) {
      momentum += pressure * n;
    } else {
      mass += dot(q, n);
      momentum += q * dot(q, n) / h + pressure * n;
    }
  }
  flux[i] = mass;
  flux[i + cells] = momentum.x;
  flux[i + 2 * cells] = momentum.y;
}
