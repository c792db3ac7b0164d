// Viterbi decoding: one work-group per sequence and one work-item for each of 45 states, then a serial trace back.
//! let SEQUENCES 4 128 16384
//! let LENGTH 20 100 200
//! let STATES 45
//! buffer transitions int STATES*STATES random 1 1000
//! buffer emissions int STATES*26 random 1 1000
//! buffer symbols uchar SEQUENCES*LENGTH random 0 26
//! buffer came_from uchar SEQUENCES*LENGTH*STATES zero
//! buffer paths uchar SEQUENCES*LENGTH zero
//! launch decode SEQUENCES*STATES STATES transitions emissions symbols came_from paths local:STATES*4 STATES LENGTH
//! check paths 0
kernel void decode(global const int* transitions, global const int* emissions, global const uchar* symbols,
                   global uchar* came_from, global uchar* paths, local int* cost, int states, int steps) {
  const int s = get_local_id(0), base = get_group_id(0) * steps;
  cost[s] = emissions[symbols[base] * states + s];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int t = 1; t < steps; t++) {
    int least = INT_MAX, from = 0;
    for (int p = 0; p < states; p++) {
      int candidate = cost[p] + transitions[p * states + s];
      if (candidate < least) {
        least = candidate;
        from = p;
      }
    }
    came_from[(base + t) * states + s] = from;
    barrier(CLK_LOCAL_MEM_FENCE);
    cost[s] = least + emissions[symbols[base + t] * states + s];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  if (s == 0) {
    int state = 0;
    for (int p = 1; p < states; p++)
      if (cost[p] < cost[state]) state = p;
    for (int t = steps - 1; t >= 0; t--) {
      paths[base + t] = state;
      if (t > 0) state = came_from[(base + t) * states + state];
    }
  }
}
