// read_imagef, read_imageh, read_imagei and read_imageui. No coordinate reads outside the image: where the standard
// leaves the result undefined, it is that of the nearest edge.
#include "builtins/images/pixel_reading.h"

enum {
  kAddressingBits = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_CLAMP | CLK_ADDRESS_REPEAT | CLK_ADDRESS_MIRRORED_REPEAT,
  kNoSampler = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST,
};

HELPER uint samplerBits(sampler_t sampler) {
  return (uint)(size_t)__ls_handle(sampler);
}

HELPER bool addresses(uint sampler, uint mode) {
  return (sampler & kAddressingBits) == mode;
}

HELPER int clampIndex(int index, int size) {
  return __builtin_elementwise_min(__builtin_elementwise_max(index, 0), size - 1);
}

// Written so that the layer of an image that is no array folds to zero.
HELPER int layerIndex(Image image, int layer) {
  return layer <= 0 ? 0 : __builtin_elementwise_min(layer, (int)image->arraySize - 1);
}

HELPER int layerIndex(Image image, float layer) {
  return layerIndex(image, convert_int_sat_rte(layer));
}

// The channels of one pixel, or zeros for the border.
SHARED_HELPER uint4 channelsAt(Image image, uint sampler, int dimensions, int x, int y, int z, int layer) {
  const int column = clampIndex(x, image->width);
  const int row = dimensions > 1 ? clampIndex(y, image->height) : y;
  const int plane = dimensions > 2 ? clampIndex(z, image->depth) : z;
  const bool isBorder = addresses(sampler, CLK_ADDRESS_CLAMP) & ((column != x) | (row != y) | (plane != z));
  const uint4 pixel = loadPixel(image, column, row, plane + layer);
  return splitChannels(image, isBorder ? (uint4)0 : pixel);
}

// A coordinate in pixels, with the repeating modes folded into the image.
HELPER float toPixels(uint sampler, float coordinate, int size) {
  const float repeated = coordinate - __builtin_elementwise_floor(coordinate);
  const float mirrored = __builtin_elementwise_abs(coordinate - 2 * __builtin_elementwise_roundeven(0.5f * coordinate));
  if (addresses(sampler, CLK_ADDRESS_REPEAT)) coordinate = repeated;
  if (addresses(sampler, CLK_ADDRESS_MIRRORED_REPEAT)) coordinate = mirrored;
  return coordinate * (sampler & CLK_NORMALIZED_COORDS_TRUE ? size : 1);
}

// Converts a whole number. One far outside the image, or NaN, becomes one that is outside with its neighbour.
HELPER int toIndex(float whole) {
  const float raised = whole > -2 ? whole : -2;
  return (int)(raised < 0x1p30f ? raised : 0x1p30f);
}

// Under CLK_ADDRESS_REPEAT an index can still be one pixel outside.
HELPER int wrapIndex(uint sampler, int index, int size) {
  const int raised = index < 0 ? index + size : index;
  const int wrapped = index >= size ? index - size : raised;
  return addresses(sampler, CLK_ADDRESS_REPEAT) ? wrapped : index;
}

SHARED_HELPER int nearestIndex(uint sampler, float coordinate, int size) {
  return wrapIndex(sampler, toIndex(__builtin_elementwise_floor(toPixels(sampler, coordinate, size))), size);
}

SHARED_HELPER uint4 nearestChannels(Image image, uint sampler, int dimensions, float3 at, float layer) {
  const int x = nearestIndex(sampler, at.x, image->width);
  const int y = dimensions > 1 ? nearestIndex(sampler, at.y, image->height) : 0;
  const int z = dimensions > 2 ? nearestIndex(sampler, at.z, image->depth) : 0;
  return channelsAt(image, sampler, dimensions, x, y, z, layerIndex(image, layer));
}

HELPER uint4 nearestChannels(Image image, uint sampler, int dimensions, int3 at, int layer) {
  return channelsAt(image, sampler, dimensions, at.x, at.y, at.z, layerIndex(image, layer));
}

// The two pixels that a linear filter mixes along one axis.
typedef struct {
  int first, second;
  float secondShare;
} Neighbours;

HELPER Neighbours neighbours(uint sampler, float coordinate, int size) {
  const float position = toPixels(sampler, coordinate, size) - 0.5f;
  const float whole = __builtin_elementwise_floor(position);
  const int first = toIndex(whole);
  return (Neighbours){wrapIndex(sampler, first, size), wrapIndex(sampler, first + 1, size), position - whole};
}

HELPER float4 blend(float4 first, float4 second, float secondShare) {
#pragma OPENCL FP_CONTRACT ON
  const float4 firstPart = first * (1 - secondShare);
  return second * secondShare + firstPart;
}

HELPER float4 filterRow(Image image, uint sampler, int dimensions, Neighbours x, int y, int z, int layer) {
  return blend(unscaledFloats(image, channelsAt(image, sampler, dimensions, x.first, y, z, layer)),
               unscaledFloats(image, channelsAt(image, sampler, dimensions, x.second, y, z, layer)), x.secondShare);
}

HELPER float4 filterPlane(Image image, uint sampler, int dimensions, Neighbours x, Neighbours y, int z, int layer) {
  return blend(filterRow(image, sampler, dimensions, x, y.first, z, layer),
               filterRow(image, sampler, dimensions, x, y.second, z, layer), y.secondShare);
}

HELPER float4 filterLinearly(Image image, uint sampler, int dimensions, float3 at, int layer) {
  const Neighbours x = neighbours(sampler, at.x, image->width);
  if (dimensions == 1) return filterRow(image, sampler, dimensions, x, 0, 0, layer);
  const Neighbours y = neighbours(sampler, at.y, image->height);
  if (dimensions == 2) return filterPlane(image, sampler, dimensions, x, y, 0, layer);
  const Neighbours z = neighbours(sampler, at.z, image->depth);
  return blend(filterPlane(image, sampler, dimensions, x, y, z.first, layer),
               filterPlane(image, sampler, dimensions, x, y, z.second, layer), z.secondShare);
}

HELPER float4 sampleColor(Image image, uint sampler, int dimensions, float3 at, float layer) {
  return scaledColor(image, sampler & CLK_FILTER_LINEAR
                                ? filterLinearly(image, sampler, dimensions, at, layerIndex(image, layer))
                                : unscaledFloats(image, nearestChannels(image, sampler, dimensions, at, layer)));
}

HELPER half4 halfColor(Image image, uint4 channels) {
  return convert_half4(floatColor(image, channels));
}

// clang-format off
#define NEAREST_READ(T, suffix, Coordinate, Type, N, dimensions, axes, layer)                                  \
  BUILTIN T##4 read_image##suffix(read_only Type handle, sampler_t sampler, Coordinate##N at) {                \
    const Image image = __ls_handle(handle);                                                                   \
    return T##Color(image, nearestChannels(image, samplerBits(sampler), dimensions, (Coordinate##3)axes, layer)); \
  }

#define SAMPLED_READS(Type, N, dimensions, axes, layer)                                                        \
  BUILTIN float4 read_imagef(read_only Type handle, sampler_t sampler, float##N at) {                          \
    return sampleColor(__ls_handle(handle), samplerBits(sampler), dimensions, (float3)axes, layer);            \
  }                                                                                                            \
  BUILTIN half4 read_imageh(read_only Type handle, sampler_t sampler, float##N at) {                           \
    return convert_half4(read_imagef(handle, sampler, at));                                                    \
  }                                                                                                            \
  NEAREST_READ(half, h, int, Type, N, dimensions, axes, layer)                                                 \
  NEAREST_READ(float, f, int, Type, N, dimensions, axes, layer)                                                \
  NEAREST_READ(int, i, int, Type, N, dimensions, axes, layer)                                                  \
  NEAREST_READ(int, i, float, Type, N, dimensions, axes, layer)                                                \
  NEAREST_READ(uint, ui, int, Type, N, dimensions, axes, layer)                                                \
  NEAREST_READ(uint, ui, float, Type, N, dimensions, axes, layer)

#define SAMPLERLESS_READ(access, T, suffix, Type, N, dimensions, axes, layer)                                  \
  BUILTIN T##4 read_image##suffix(access Type handle, int##N at) {                                             \
    const Image image = __ls_handle(handle);                                                                   \
    return T##Color(image, nearestChannels(image, kNoSampler, dimensions, (int3)axes, layer));                 \
  }

#define SAMPLERLESS_READS(...)                                                                                 \
  SAMPLERLESS_READ(read_only, float, f, __VA_ARGS__) SAMPLERLESS_READ(read_write, float, f, __VA_ARGS__)       \
  SAMPLERLESS_READ(read_only, half, h, __VA_ARGS__) SAMPLERLESS_READ(read_write, half, h, __VA_ARGS__)         \
  SAMPLERLESS_READ(read_only, int, i, __VA_ARGS__) SAMPLERLESS_READ(read_write, int, i, __VA_ARGS__)           \
  SAMPLERLESS_READ(read_only, uint, ui, __VA_ARGS__) SAMPLERLESS_READ(read_write, uint, ui, __VA_ARGS__)
// clang-format on

FOR_EACH_SAMPLED_IMAGE(SAMPLED_READS)
FOR_EACH_IMAGE(SAMPLERLESS_READS)
