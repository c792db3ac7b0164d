// Stands in for the parts of LLVM that LLD refers to and never uses here, which keeps them out of the program.
// CMakeLists.txt makes the list.
#define LEFT_OUT(symbol) \
  extern "C" void symbol() {}

#include "left_out.inc"
