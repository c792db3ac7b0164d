// The image query functions.
#include "builtins/images/image.h"

// clang-format off
#define QUERY(access, Type, R, name, value)   \
  BUILTIN R name(access Type handle) {        \
    const Image image = __ls_handle(handle);  \
    return value;                             \
  }
#define QUERIES(Type, R, name, value) FOR_EACH_ACCESS(QUERY, Type, R, name, value)

#define COMMON_QUERIES(Type, ...)                                           \
  QUERIES(Type, int, get_image_width, image->width)                         \
  QUERIES(Type, int, get_image_channel_order, image->channelOrder)          \
  QUERIES(Type, int, get_image_channel_data_type, image->channelType)
// clang-format on

FOR_EACH_IMAGE(COMMON_QUERIES)

QUERIES(image2d_t, int, get_image_height, image->height)
QUERIES(image2d_array_t, int, get_image_height, image->height)
QUERIES(image3d_t, int, get_image_height, image->height)
QUERIES(image3d_t, int, get_image_depth, image->depth)

QUERIES(image2d_t, int2, get_image_dim, (int2)(image->width, image->height))
QUERIES(image2d_array_t, int2, get_image_dim, (int2)(image->width, image->height))
QUERIES(image3d_t, int4, get_image_dim, (int4)(image->width, image->height, image->depth, 0))

QUERIES(image1d_array_t, size_t, get_image_array_size, image->arraySize)
QUERIES(image2d_array_t, size_t, get_image_array_size, image->arraySize)
