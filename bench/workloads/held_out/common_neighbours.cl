// Neighbours shared by the ends of each edge, found by merging two sorted lists, with a count kept per vertex.
//! let N 256 16384 1048576
//! let EDGES N*6
//! buffer gaps uchar N*32 random 1 8
//! buffer degrees int N random 2 33
//! buffer lists int N*32 zero
//! buffer edges int EDGES*2 random 0 N
//! buffer counts int N zero
//! launch decode_lists N 64 gaps degrees lists
//! launch intersect EDGES 192 edges degrees lists counts
//! check counts 0
#define MAX_DEGREE 32
kernel void decode_lists(global const uchar* gaps, global const int* degrees, global int* lists) {
  int v = get_global_id(0), neighbour = 0;
  for (int i = 0; i < degrees[v]; i++) {
    neighbour += gaps[v * MAX_DEGREE + i];
    lists[v * MAX_DEGREE + i] = neighbour;
  }
}
kernel void intersect(global const int2* edges, global const int* degrees, global const int* lists,
                      global int* counts) {
  int2 edge = edges[get_global_id(0)];
  int i = edge.x * MAX_DEGREE, i_end = i + degrees[edge.x];
  int j = edge.y * MAX_DEGREE, j_end = j + degrees[edge.y];
  int common = 0;
  while (i < i_end && j < j_end) {
    int a = lists[i], b = lists[j];
    if (a == b) common++;
    if (a <= b) i++;
    if (b <= a) j++;
  }
  if (common > 0) atomic_add(&counts[edge.x], common);
}
