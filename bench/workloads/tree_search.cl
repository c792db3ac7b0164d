// Range queries on an implicit k-d tree, walked with a private stack; the number of visits varies widely.
//! let QUERIES 512 32768 4194304
//! let LEAVES 1024 16384 65536
//! buffer jitter int LEAVES random 96 160
//! buffer weights int LEAVES random 1 100
//! buffer centres int QUERIES*2 random 0 65536
//! buffer radii int QUERIES random 10 1500
//! buffer sums int QUERIES zero
//! launch query QUERIES 64 jitter weights centres radii sums LEAVES
//! check sums 0
typedef struct {
  int node, axis;
  int low[2], high[2];
} Entry;
kernel void query(global const int* jitter, global const int* weights, global const int* centres,
                  global const int* radii, global int* sums, int leaves) {
  int id = get_global_id(0), radius = radii[id], sum = 0, top = 0;
  Entry stack[20];
  stack[top++] = (Entry){1, 0, {0, 0}, {65536, 65536}};
  while (top > 0) {
    Entry e = stack[--top];
    if (e.node >= leaves) {
      sum += weights[e.node - leaves];
      continue;
    }
    int axis = e.axis, centre = centres[2 * id + axis];
    int split = e.low[axis] + (e.high[axis] - e.low[axis]) * jitter[e.node] / 256;
    e.axis ^= 1;
    e.node *= 2;
    if (centre - radius < split) {
      stack[top] = e;
      stack[top++].high[axis] = split;
    }
    if (centre + radius >= split) {
      e.node++;
      e.low[axis] = split;
      stack[top++] = e;
    }
  }
  sums[id] = sum;
}
