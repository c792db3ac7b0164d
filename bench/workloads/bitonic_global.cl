// The last merge of a bitonic sort of keys with values in global memory, one launch per stride.
//! let N 4096 1048576 33554432
//! let STEPS 12 20 25
//! buffer keys uint N random 0 4000000000
//! buffer values uint N step 1
//! rounds STEPS
//! launch merge N/2 128 keys values N round 1
//! check keys 0
//! check values 0
kernel void merge(global uint* keys, global uint* values, uint n, uint pass, uint ascending) {
  uint id = get_global_id(0), stride = n >> (pass + 1);
  uint left = 2 * id - (id & (stride - 1)), right = left + stride;
  uint a = keys[left], b = keys[right];
  if ((a > b) == ascending) {
    keys[left] = b;
    keys[right] = a;
    uint value = values[left];
    values[left] = values[right];
    values[right] = value;
  }
}
