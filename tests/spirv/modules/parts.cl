// Built with lines, and linked with a source that defines `imported` and calls `exported`.
int imported(int value);

int exported(int value) {
  return value + 1;
}

kernel void store(global int* out, int index) {
  out[index] = imported(index);
}
