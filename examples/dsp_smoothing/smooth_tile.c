/* Plain C that cl6x compiles and clocl links into the kernel. */
#include <c6x.h>
#include <stdint.h>

#include "tile.h"

void smoothTile(const uint8_t* restrict input, uint8_t* restrict output, int rows) {
  _nassert(rows > 0);
  for (int y = 0; y < rows; ++y) {
    const uint8_t* row = input + y * INPUT_WIDTH;
#pragma MUST_ITERATE(TILE_WIDTH)
    for (int x = 0; x < TILE_WIDTH; ++x) output[y * TILE_WIDTH + x] = (row[x] + 2 * row[x + 1] + row[x + 2] + 2) / 4;
  }
}
