#include "core/image.hpp"

namespace lockstep {

Image::Image(Context& context, const ImageLayout& layout, const MemorySpec& spec, Pitched contents)
    : Memory(context, layout.type, layout.bytes(), spec), layout_(layout) {
  if ((spec.flags & CL_MEM_COPY_HOST_PTR) != 0) {
    storage().initialize({nullptr, layout.rowPitch, layout.slicePitch}, contents,
                         {layout.size[0] * layout.pixelBytes, layout.size[1], layout.size[2]});
  }
  storage().markAllWritten();
}

Image::Image(Memory& parent, const ImageLayout& layout, MemorySpec spec)
    : Memory(parent, 0, layout.type, layout.bytes(), std::move(spec)), layout_(layout) {
  if ((flags() & CL_MEM_READ_ONLY) == 0) storage().markAllWritten();
}

ImageDescriptor Image::descriptor(Device& device) const {
  const auto slices = static_cast<uint32_t>(layout_.size[2]);
  return {.data = reinterpret_cast<uint64_t>(address(device)),
          .rowPitch = layout_.rowPitch,
          .slicePitch = layout_.slicePitch,
          .width = static_cast<uint32_t>(layout_.size[0]),
          .height = static_cast<uint32_t>(layout_.size[1]),
          .depth = layout_.hasDepth() ? slices : 1,
          .arraySize = layout_.isArray() ? slices : 1,
          .channelOrder = layout_.format.image_channel_order,
          .channelType = layout_.format.image_channel_data_type};
}

}  // namespace lockstep
