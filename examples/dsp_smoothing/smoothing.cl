// Each work-group walks down one strip of the image. While it smooths a tile in local memory, one DMA channel fetches
// the next tile and another stores the last.
#include "dsp_edmamgr.h"
#include "tile.h"

void smoothTile(const uint8_t* input, uint8_t* output, int rows);
void abort(void);

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void smooth(global uint8_t* input, global uint8_t* output,
                                                                  int width, int height) {
  local uint8_t inputTiles[2][TILE_HEIGHT * INPUT_WIDTH];
  local uint8_t outputTiles[2][TILE_HEIGHT * TILE_WIDTH];
  const int inputPitch = width + 2;
  input += get_group_id(0) * TILE_WIDTH;
  output += get_group_id(0) * TILE_WIDTH;

  EdmaMgr_Handle fetch = __ocl_EdmaMgr_alloc_intrakernel(1);
  EdmaMgr_Handle store = __ocl_EdmaMgr_alloc_intrakernel(1);
  if (!fetch || !store) abort();

  EdmaMgr_copy2D1D(fetch, (void*)input, (void*)inputTiles[0], INPUT_WIDTH, min(TILE_HEIGHT, height), inputPitch);
  for (int top = 0, side = 0; top < height; top += TILE_HEIGHT, side ^= 1) {
    const int rows = min(TILE_HEIGHT, height - top);
    const int next = top + rows;
    EdmaMgr_wait(fetch);
    if (next < height) {
      EdmaMgr_copy2D1D(fetch, (void*)(input + next * inputPitch), (void*)inputTiles[side ^ 1], INPUT_WIDTH,
                       min(TILE_HEIGHT, height - next), inputPitch);
    }
    smoothTile((uint8_t*)inputTiles[side], (uint8_t*)outputTiles[side], rows);
    EdmaMgr_wait(store);
    EdmaMgr_copy1D2D(store, (void*)outputTiles[side], (void*)(output + top * width), TILE_WIDTH, rows, width);
  }
  EdmaMgr_free(fetch);
  EdmaMgr_free(store);
}
