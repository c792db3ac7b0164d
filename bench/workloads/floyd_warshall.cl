// All-pairs shortest paths with the route kept: one short launch per pivot, and a store only where a path improves.
//! let N 48 336 2016
//! buffer distance uint N*N random 1 1000
//! buffer via uint N*N zero
//! rounds N
//! launch relax N,N 24,4 distance via N round
//! check distance 0
//! check via 0
kernel void relax(global unsigned int* distance, global unsigned int* via, const unsigned int nodes,
                  const unsigned int pivot) {
  unsigned int to = get_global_id(0), from = get_global_id(1);
  unsigned int detour = distance[from * nodes + pivot] + distance[pivot * nodes + to];
  if (detour < distance[from * nodes + to]) {
    distance[from * nodes + to] = detour;
    via[from * nodes + to] = pivot;
  }
}
