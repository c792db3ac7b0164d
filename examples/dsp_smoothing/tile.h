/* What the host, the kernel and the plain C agree on. */
#ifndef TILE_H
#define TILE_H

#define TILE_WIDTH 256
#define TILE_HEIGHT 32
/* A tile's input has one more pixel at each end of a row. */
#define INPUT_WIDTH (TILE_WIDTH + 2)

#endif
