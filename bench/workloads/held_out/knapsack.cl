// The 0/1 knapsack problem: one launch per item over two alternating rows, with each choice recorded as a byte.
//! let CAPACITY 2000 250000 8000000
//! let ITEMS 12 80 100
//! buffer weights uint ITEMS random 1 CAPACITY/5
//! buffer values uint ITEMS random 1 1000
//! buffer best uint CAPACITY*2 zero
//! buffer taken uchar CAPACITY*ITEMS zero
//! rounds ITEMS
//! launch add_item CAPACITY 250 weights values best taken CAPACITY round
//! check best 0
//! check taken 0
kernel void add_item(global const uint* weights, global const uint* values, global uint* best, global uchar* taken,
                     uint capacity, uint item) {
  const uint c = get_global_id(0);
  global const uint* before = best + (item % 2) * capacity;
  global uint* after = best + ((item + 1) % 2) * capacity;
  const uint weight = weights[item];
  if (c >= weight && before[c - weight] + values[item] > before[c]) {
    after[c] = before[c - weight] + values[item];
    taken[item * capacity + c] = 1;
  } else {
    after[c] = before[c];
  }
}
