// The launch block: all that a kernel knows about one launch. It is a LaunchHeader followed by the arguments' slots,
// with zeros in all padding. A kernel is specialized by declaring some of the block's 32-bit words known.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace lockstep {

/// The alignment of the launch block, of the arena, of buffers and of each local allocation: that of a `long16`.
inline constexpr size_t kMaxTypeAlignment = 128;
inline constexpr uint32_t kMaxGroupSize = 4096;
/// For a kernel that is built for the DSP and has no barrier.
inline constexpr uint32_t kMaxDspGroupSize = 1U << 30;

using Extent = std::array<uint64_t, 3>;

/// Unused dimensions have size 1 and offset 0.
struct LaunchHeader {
  Extent globalSize;
  Extent globalOffset;
  Extent localSize;  ///< as enqueued; the last group of a dimension is smaller if this does not divide the global size
  Extent groupCount;
  uint64_t printfBuffer;    ///< device address
  uint64_t programGlobals;  ///< device address of the program-scope variables
  uint32_t workDim;
  uint32_t dynamicLocalBytes;  ///< the `local` arguments together, each rounded up to kMaxTypeAlignment
};

/// An image argument. src/builtins/primitives.h has the same structure for kernels.
struct ImageDescriptor {
  uint64_t data;  ///< device address
  uint64_t rowPitch;
  uint64_t slicePitch;                       ///< between the slices of a 3D image, or the images of an array
  uint32_t width, height, depth, arraySize;  ///< 1 where the image has no such dimension
  uint32_t channelOrder, channelType;        ///< as in cl_image_format
};

/// The 32 bits at `offset` in the launch block hold `value`.
struct KnownWord {
  uint32_t offset = 0;
  uint32_t value = 0;
  bool operator==(const KnownWord&) const = default;
};

/// What a variant of a kernel may assume about its launches, beside known words.
enum LaunchFact : uint32_t {
  /// Offset plus global size is below 2^31 in each dimension.
  kNarrowIds = 1U << 0,
  /// Each local size divides its global size.
  kUniformGroups = 1U << 1,
  /// The global offset is zero.
  kZeroOffset = 1U << 2,
  /// The kernel reaches global memory only through memory objects, each of at most 1 GiB.
  kSmallBuffers = 1U << 3,
  /// The kernel reaches global memory only through memory objects, and no two arguments share a byte.
  kDistinctBuffers = 1U << 4,
  /// Each pointer argument is null or a multiple of kMaxTypeAlignment.
  kAlignedBuffers = 1U << 5,
};

}  // namespace lockstep
