// Molecular forces from neighbour lists, with a cut-off and a periodic box: gathers of float4.
//! let N 960 49152 3145728
//! buffer positions float N*4 random 0 12
//! buffer counts uint N random 40 65
//! buffer neighbours uint N*64 random 0 N
//! buffer forces float N*4 zero
//! launch forces N 96 positions counts neighbours forces N 12.0 30.0
//! check forces 1e-4
kernel void forces(global const float4* positions, global const uint* counts, global const uint* neighbours,
                   global float4* forces, uint atoms, float box, float cutoff2) {
  const uint i = get_global_id(0);
  const float3 me = positions[i].xyz;
  float4 total = (float4)(0.0f);
  for (uint k = 0; k < counts[i]; k++) {
    const uint j = neighbours[k * atoms + i];
    if (j == i) continue;
    float3 d = me - positions[j].xyz;
    d -= box * rint(d / box);
    const float r2 = dot(d, d);
    if (r2 < cutoff2) {
      const float inverse2 = 1.0f / (r2 + 0.8f), inverse6 = inverse2 * inverse2 * inverse2;
      total.xyz += d * (24.0f * inverse2 * inverse6 * (2.0f * inverse6 - 1.0f));
      total.w += 4.0f * inverse6 * (inverse6 - 1.0f);
    }
  }
  forces[i] = total;
}
