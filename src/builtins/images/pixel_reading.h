// From a pixel in memory to a colour: load it, split it into channels, convert those, and put them in RGBA order.
#pragma once

#include "builtins/half_bits.h"
#include "builtins/images/image.h"

HELPER uint4 loadPixel(Image image, int x, int y, int slice) {
  const global void* pixels = sliceStart(image, slice);
  const int index = pixelIndex(image, x, y);
  switch (pixelBytes(image)) {
    case 1: return (uint4)(((const global uchar*)pixels)[index], 0, 0, 0);
    case 2: return (uint4)(((const global ushort*)pixels)[index], 0, 0, 0);
    case 4: return (uint4)(((const global uint*)pixels)[index], 0, 0, 0);
    case 8: return (uint4)(((const global PixelOf8Bytes*)pixels)[index], 0, 0);
    default: return ((const global PixelOf16Bytes*)pixels)[index];
  }
}

// The channels in the order of memory, zero-extended.
HELPER uint4 splitChannels(Image image, uint4 pixel) {
  const uint bits = channelBits(image);
  const uint4 narrow = bits == 8 ? pixel.xxxx : pixel.xxyy;
  const uint4 words = bits == 32 ? pixel : narrow;
  return words >> (uint4)(0, bits, 2 * bits, 3 * bits) & channelMask(image);
}

HELPER int4 extendSigns(Image image, uint4 channels) {
  const int unusedBits = 32 - channelBits(image);
  return as_int4(channels << unusedBits) >> unusedBits;
}

// A normalized channel keeps its scale, so that a filter can apply that once, to the sum.
SHARED_HELPER float4 unscaledFloats(Image image, uint4 channels) {
  if (image->channelType == CLK_HALF_FLOAT) return __half_to_float(__builtin_convertvector(channels, ushort4));
  const int4 withSigns = __builtin_elementwise_max(extendSigns(image, channels), (int4)-normalizedOne(image));
  const float4 whole = __builtin_convertvector(isSignedNormalized(image) ? withSigns : as_int4(channels), float4);
  return isNormalized(image) ? whole : as_float4(channels);
}

// Channels that are all zero become the border colour of their order.
SHARED_HELPER uint4 toRgba(Image image, uint4 channels, uint one) {
  switch (image->channelOrder) {
    case CLK_R: return (uint4)(channels.x, 0, 0, one);
    case CLK_A: return (uint4)(0, 0, 0, channels.x);
    case CLK_RG: return (uint4)(channels.xy, 0, one);
    case CLK_RA: return (uint4)(channels.x, 0, 0, channels.y);
    case CLK_BGRA: return channels.zyxw;
    case CLK_ARGB: return channels.yzwx;
    case CLK_INTENSITY: return channels.xxxx;
    case CLK_LUMINANCE: return (uint4)(channels.xxx, one);
    default: return channels;
  }
}

// For both sizes and signs, the product of the largest value and its rounded reciprocal is exactly 1.
HELPER float4 scaledColor(Image image, float4 unscaled) {
  const float4 scaled = unscaled * (1.0f / normalizedOne(image));
  return as_float4(toRgba(image, as_uint4(isNormalized(image) ? scaled : unscaled), as_uint(1.0f)));
}

// The results of read_imagef, read_imagei and read_imageui for one pixel's channels.
HELPER float4 floatColor(Image image, uint4 channels) {
  return scaledColor(image, unscaledFloats(image, channels));
}

HELPER int4 intColor(Image image, uint4 channels) {
  return as_int4(toRgba(image, as_uint4(extendSigns(image, channels)), 1));
}

HELPER uint4 uintColor(Image image, uint4 channels) {
  return toRgba(image, channels, 1);
}
