/* The registers of a C66x core that C can read. Its intrinsics need no header. */
#pragma once

#include "c6x_intrinsics.h"
#include "dsp_c.h"

#define DNUM __core_num()
/* Programs write to the counter to start it. That has no effect here, where it always runs. */
#define TSCL (*(uint32_t[]){__clock()})
#define TSCH (*(uint32_t[]){(uint32_t)(__clock64() >> 32)})
