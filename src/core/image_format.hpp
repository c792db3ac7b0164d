// The pixel formats of images, which are the same on all devices and for all image types.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/opencl.hpp"

namespace lockstep {

inline bool isSameFormat(const cl_image_format& a, const cl_image_format& b) {
  return a.image_channel_order == b.image_channel_order && a.image_channel_data_type == b.image_channel_data_type;
}

/// Whether the standard knows the channel order and type, and lets them go together.
bool isLegalFormat(const cl_image_format& format);
bool isSupportedFormat(const cl_image_format& format);
std::vector<cl_image_format> supportedFormats();

/// The following need a supported format.
size_t pixelBytes(const cl_image_format& format);

using Pixel = std::array<std::byte, 16>;
/// Converts four floats, ints or unsigned ints, whichever the channel type takes, as `write_image` does.
Pixel packColor(const cl_image_format& format, const void* color);

}  // namespace lockstep
