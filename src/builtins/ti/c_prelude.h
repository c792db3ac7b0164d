/* Stands in front of every plain C source. */
#pragma clang system_header

#define _TMS320C6X 1
#define _TMS320C6600 1
#define __TMS320C6X__ 1
#define __TI_EABI__ 1
#define _LITTLE_ENDIAN 1

/* All memory is equally near. */
#define far
#define near
#define __far
#define __near

#include "c6x_intrinsics.h"
