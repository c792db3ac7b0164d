// Search for several patterns at every position of a four-letter text, with early exits and rare atomic counts.
//! let N 8000 500000 64000000
//! buffer text uchar N random 97 101
//! buffer patterns uchar 96 random 97 101
//! buffer lengths int 8 random 4 13
//! buffer counts int 8 zero
//! buffer first_match uchar N zero
//! launch search N+255/256*256 256 text N patterns lengths 8 counts first_match
//! check counts 0
//! check first_match 0
#define MAX_LENGTH 12
bool starts_with(global const char* text, constant char* pattern, int length) {
  for (int i = 0; i < length; i++)
    if (text[i] != pattern[i]) return false;
  return true;
}
kernel void search(global const char* text, int size, constant char* patterns, constant int* lengths, int pattern_count,
                   global int* counts, global uchar* first_match) {
  int at = get_global_id(0);
  for (int p = 0; p < pattern_count; p++) {
    if (at + lengths[p] > size) continue;
    if (starts_with(text + at, patterns + p * MAX_LENGTH, lengths[p])) {
      atomic_inc(&counts[p]);
      if (first_match[at] == 0) first_match[at] = p + 1;
    }
  }
}
