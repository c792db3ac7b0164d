// Breadth-first search, one launch per level: few vertices are active at first, then most, then few.
// Races on purpose: a level is read while others may set it, and either value will do.
//! let N 1920 384000 15360000
//! buffer starts uint N step 12
//! buffer degrees uint N random 1 13
//! buffer edges uint N*12 random 0 N
//! buffer levels int N zero
//! buffer reached uint 16 zero
//! rounds 14
//! launch expand N 192 starts degrees edges levels reached N round
//! check levels 0
//! check reached 0
// Level 0 means unvisited. Vertex 0 is the source.
kernel void expand(global const uint* starts, global const uint* degrees, global const uint* edges,
                   global int* levels, global uint* reached, uint vertices, int level) {
  uint v = get_global_id(0);
  if (v >= vertices) return;
  if (level == 0) {
    if (v == 0) levels[v] = 1;
    return;
  }
  if (levels[v] != level) return;
  atomic_inc(&reached[level]);
  for (uint e = starts[v], end = e + degrees[v]; e < end; e++) {
    uint next = edges[e];
    if (levels[next] == 0) atomic_cmpxchg(&levels[next], 0, level + 1);
  }
}
