// write_imagef, write_imageh, write_imagei and write_imageui. A write outside the image is dropped, as it is on GPUs.
#include "builtins/half_bits.h"
#include "builtins/images/image.h"

// Each toChannels converts a colour's components to the image's channel type. Unused high bits may be set.
SHARED_HELPER uint4 toChannels(Image image, float4 color) {
  if (image->channelType == CLK_HALF_FLOAT) return __builtin_convertvector(__to_half(color, kToNearestEven), uint4);
  if (!isNormalized(image)) return as_uint4(color);
  const float4 scaled = color * (float)normalizedOne(image);
  if (isSignedNormalized(image)) {
    return as_uint4(clamp(convert_int4(convert_short4_sat_rte(scaled)), ~normalizedOne(image), normalizedOne(image)));
  }
  return as_uint4(convert_int4_rte(min(max((float4)0, scaled), (float)normalizedOne(image))));
}

HELPER uint4 toChannels(Image image, half4 color) {
  return toChannels(image, convert_float4(color));
}

HELPER uint4 toChannels(Image image, int4 color) {
  const int highest = channelMask(image) >> 1;
  return as_uint4(clamp(color, ~highest, highest));
}

HELPER uint4 toChannels(Image image, uint4 color) {
  return min(color, channelMask(image));
}

HELPER uint4 fromRgba(Image image, uint4 color) {
  switch (image->channelOrder) {
    case CLK_A:
    case CLK_ARGB: return color.wxyz;
    case CLK_RA: return color.xwyz;
    case CLK_BGRA: return color.zyxw;
    default: return color;
  }
}

HELPER uint4 joinChannels(Image image, uint4 channels) {
  const uint bits = channelBits(image);
  const uint4 placed = (channels & channelMask(image)) << (uint4)(0, bits, 2 * bits, 3 * bits);
  const uint low = placed.x | placed.y, high = placed.z | placed.w;
  return bits == 32 ? channels : (uint4)(bits == 8 ? low | high : low, high, 0, 0);
}

SHARED_HELPER void storePixel(Image image, int3 at, int layer, uint4 rgba) {
  const bool inside = ((uint)at.x < image->width) & ((uint)at.y < image->height) & ((uint)at.z < image->depth) &
                      ((uint)layer < image->arraySize);
  if (!inside) return;
  global void* pixels = sliceStart(image, at.z + layer);
  const int index = pixelIndex(image, at.x, at.y);
  const uint4 pixel = joinChannels(image, fromRgba(image, rgba));
  switch (pixelBytes(image)) {
    case 1: ((global uchar*)pixels)[index] = pixel.x; break;
    case 2: ((global ushort*)pixels)[index] = pixel.x; break;
    case 4: ((global uint*)pixels)[index] = pixel.x; break;
    case 8: ((global PixelOf8Bytes*)pixels)[index] = pixel.xy; break;
    default: ((global PixelOf16Bytes*)pixels)[index] = pixel;
  }
}

// clang-format off
#define WRITE(access, T, suffix, Type, N, dimensions, axes, layer)                     \
  BUILTIN void write_image##suffix(access Type handle, int##N at, T##4 color) {        \
    const Image image = __ls_handle(handle);                                           \
    storePixel(image, (int3)axes, layer, toChannels(image, color));                    \
  }

#define WRITES(...)                                                                    \
  WRITE(write_only, float, f, __VA_ARGS__) WRITE(read_write, float, f, __VA_ARGS__)    \
  WRITE(write_only, half, h, __VA_ARGS__) WRITE(read_write, half, h, __VA_ARGS__)      \
  WRITE(write_only, int, i, __VA_ARGS__) WRITE(read_write, int, i, __VA_ARGS__)        \
  WRITE(write_only, uint, ui, __VA_ARGS__) WRITE(read_write, uint, ui, __VA_ARGS__)
// clang-format on

FOR_EACH_IMAGE(WRITES)
