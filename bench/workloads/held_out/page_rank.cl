// PageRank by pulling: each vertex shares out its rank, then sums the shares along its incoming edges.
//! let N 1000 100000 4000000
//! buffer offsets uint N step 24
//! buffer in_degree uint N random 0 25
//! buffer out_degree uint N random 0 25
//! buffer sources uint N*24 random 0 N
//! buffer shares float N zero
//! buffer rank float N random 0.5 1.5
//! rounds 5
//! launch share N+127/128*128 128 rank out_degree shares N
//! launch pull N+127/128*128 128 offsets in_degree sources shares rank N 0.85
//! check rank 1e-5
kernel void share(global const float* rank, global const uint* out_degree, global float* shares, uint n) {
  uint v = get_global_id(0);
  if (v < n) shares[v] = out_degree[v] ? rank[v] / out_degree[v] : 0.0f;
}
kernel void pull(global const uint* offsets, global const uint* in_degree, global const uint* sources,
                 global const float* shares, global float* rank, uint n, float damping) {
  uint v = get_global_id(0);
  if (v >= n) return;
  float sum = 0.0f;
  for (uint e = offsets[v], end = e + in_degree[v]; e != end; e++)
    if (sources[e] != v) sum += shares[sources[e]];
  rank[v] = 1.0f - damping + damping * sum;
}
