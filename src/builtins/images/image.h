// How the image functions see images, samplers and pixel formats.
//
// An image's format and a sampler's bits are constants by the time a kernel is optimized, so all choices among them
// fold away. Until then the code for every format is present, which is why it computes more than it branches.
#pragma once

#include "builtins/overloads.h"
#include "builtins/primitives.h"

typedef constant ImageDescriptor* Image;

// OpenCL C cannot cast an image or a sampler. The compiler gives them pointer types, and replaces each call to
// __ls_handle by its argument. A sampler's address is its bits.
PURE_PRIMITIVE BUILTIN constant void* __ls_handle(sampler_t sampler);
#define DECLARE_HANDLE(access, Type) PURE_PRIMITIVE BUILTIN Image __ls_handle(access Type image);

// clang-format off
#define FOR_EACH_ACCESS(M, ...) M(read_only, __VA_ARGS__) M(write_only, __VA_ARGS__) M(read_write, __VA_ARGS__)

// Expands M(Type, N, dimensions, axes, layer) for each type of image. N is the width of its coordinates, `axes` makes
// three of them from the coordinate `at`, and `layer` is the one that selects an image of an array.
#define FOR_EACH_SAMPLED_IMAGE(M)                 \
  M(image1d_t,        , 1, (at, 0, 0),    0)      \
  M(image1d_array_t, 2, 1, (at.x, 0, 0),  at.y)   \
  M(image2d_t,       2, 2, (at.xy, 0),    0)      \
  M(image2d_array_t, 4, 2, (at.xy, 0),    at.z)   \
  M(image3d_t,       4, 3, (at.xyz),      0)
#define FOR_EACH_IMAGE(M) FOR_EACH_SAMPLED_IMAGE(M) M(image1d_buffer_t, , 1, (at, 0, 0), 0)
// clang-format on

#define DECLARE_HANDLES(Type, ...) FOR_EACH_ACCESS(DECLARE_HANDLE, Type)
FOR_EACH_IMAGE(DECLARE_HANDLES)

// Sets of constants that lie within 32 of each other. A shift in OpenCL C uses only the low five bits of its count.
#define MEMBER(value) (1U << ((value) & 31))
HELPER bool isAmong(uint value, uint set) {
  return set >> value & 1;
}

HELPER int channelCount(Image image) {
  const uint order = image->channelOrder;
  const int few = isAmong(order, MEMBER(CLK_RG) | MEMBER(CLK_RA)) ? 2 : 1;
  return isAmong(order, MEMBER(CLK_RGBA) | MEMBER(CLK_BGRA) | MEMBER(CLK_ARGB)) ? 4 : few;
}

HELPER int channelBits(Image image) {
  const uint type = image->channelType;
  const uint bytes =
      MEMBER(CLK_SNORM_INT8) | MEMBER(CLK_UNORM_INT8) | MEMBER(CLK_SIGNED_INT8) | MEMBER(CLK_UNSIGNED_INT8);
  const uint words = MEMBER(CLK_SIGNED_INT32) | MEMBER(CLK_UNSIGNED_INT32) | MEMBER(CLK_FLOAT);
  const int narrow = isAmong(type, bytes) ? 8 : 16;
  return isAmong(type, words) ? 32 : narrow;
}

HELPER int pixelBytes(Image image) {
  return channelCount(image) * channelBits(image) / 8;
}

HELPER uint channelMask(Image image) {
  return UINT_MAX >> (32 - channelBits(image));
}

HELPER bool isSignedNormalized(Image image) {
  return isAmong(image->channelType, MEMBER(CLK_SNORM_INT8) | MEMBER(CLK_SNORM_INT16));
}

HELPER bool isNormalized(Image image) {
  return isSignedNormalized(image) || isAmong(image->channelType, MEMBER(CLK_UNORM_INT8) | MEMBER(CLK_UNORM_INT16));
}

// The stored value of a normalized channel that stands for 1.
HELPER int normalizedOne(Image image) {
  return channelMask(image) >> isSignedNormalized(image);
}

// A pixel is addressed as element pixelIndex of the array that starts at sliceStart, so that a gather can use
// 32-bit indices.
HELPER global void* sliceStart(Image image, int slice) {
  return image->data + slice * image->slicePitch;
}

HELPER int pixelIndex(Image image, int x, int y) {
  return y * (int)(image->rowPitch >> ctz(pixelBytes(image))) + x;
}

// The application's own memory may be aligned for a channel only.
typedef uint2 PixelOf8Bytes __attribute__((aligned(4)));
typedef uint4 PixelOf16Bytes __attribute__((aligned(4)));
