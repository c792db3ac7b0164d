// Images. Their pixels lie in rows and slices, as in the application's memory.
#pragma once

#include "core/memory.hpp"

namespace lockstep {

struct ImageLayout {
  cl_mem_object_type type = 0;
  cl_image_format format{};
  size_t pixelBytes = 0;
  /// Pixels per row, rows and slices. The images of an array count as slices, also those of a 1D array.
  Extent size{1, 1, 1};
  size_t rowPitch = 0;
  size_t slicePitch = 0;

  bool isArray() const { return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY; }
  bool hasRows() const { return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || hasDepth(); }
  bool hasDepth() const { return type == CL_MEM_OBJECT_IMAGE3D; }
  bool hasSlices() const { return isArray() || hasDepth(); }
  size_t bytes() const { return slicePitch * size[2]; }
};

class Image final : public Memory {
 public:
  static bool includes(const Memory& memory) { return !memory.isBuffer(); }

  /// `contents` is read if the flags have CL_MEM_COPY_HOST_PTR.
  Image(Context& context, const ImageLayout& layout, const MemorySpec& spec, Pitched contents);
  /// An image over the bytes of a buffer or of another image.
  Image(Memory& parent, const ImageLayout& layout, MemorySpec spec);

  const ImageLayout& layout() const { return layout_; }
  /// The kernel argument for this image on `device`.
  ImageDescriptor descriptor(Device& device) const;

 private:
  ImageLayout layout_;
};

}  // namespace lockstep
