// Making images, and the queries on them.
#include "core/image.hpp"

#include "api/checks.hpp"
#include "api/info_writer.hpp"
#include "api/memory.hpp"
#include "core/image_format.hpp"

namespace lockstep {
namespace {

bool isImageType(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

const cl_image_format& checkFormat(const cl_image_format* format) {
  require(format != nullptr, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is null");
  require(isSupportedFormat(*format),
          isLegalFormat(*format) ? CL_IMAGE_FORMAT_NOT_SUPPORTED : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "there are no images of channel order ", format->image_channel_order, " and type ",
          format->image_channel_data_type);
  return *format;
}

/// The codes for a wrong size or pitch differ between clCreateImage and the calls that it replaced.
struct ImageRequest {
  const cl_image_format* format;
  const cl_image_desc* description;
  cl_int badShapeCode = CL_INVALID_IMAGE_DESCRIPTOR;
};

Extent maxSizeOf(const Context& context, const ImageLayout& layout) {
  if (layout.type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
    return {context.largest(&DeviceDescription::maxImageBufferSize), 1, 1};
  const size_t edge =
      context.largest(layout.hasDepth() ? &DeviceDescription::maxImageSize3d : &DeviceDescription::maxImageSize2d);
  return {edge, edge, layout.isArray() ? context.largest(&DeviceDescription::maxImageArraySize) : edge};
}

/// The layout without gaps.
ImageLayout checkShape(const Context& context, const ImageRequest& request) {
  const cl_image_format& format = checkFormat(request.format);
  require(request.description != nullptr, CL_INVALID_IMAGE_DESCRIPTOR, "the image descriptor is null");
  const cl_image_desc& given = *request.description;
  require(isImageType(given.image_type), CL_INVALID_IMAGE_DESCRIPTOR, "unknown image type ", given.image_type);
  require(given.num_mip_levels == 0 && given.num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR,
          "the numbers of mip levels and samples must be 0");

  ImageLayout layout{.type = given.image_type, .format = format, .pixelBytes = pixelBytes(format)};
  layout.size[0] = given.image_width;
  if (layout.hasRows()) layout.size[1] = given.image_height;
  if (layout.hasSlices()) layout.size[2] = layout.isArray() ? given.image_array_size : given.image_depth;
  const Extent limit = maxSizeOf(context, layout);
  constexpr std::array kEdges = {"width", "height", "depth or array size"};
  for (size_t i = 0; i < kEdges.size(); ++i) {
    require(layout.size[i] != 0, request.badShapeCode, "the ", kEdges[i], " is 0");
    require(layout.size[i] <= limit[i], CL_INVALID_IMAGE_SIZE, "the ", kEdges[i], " ", layout.size[i], " is above ",
            limit[i]);
  }
  layout.rowPitch = layout.size[0] * layout.pixelBytes;
  layout.slicePitch = layout.rowPitch * layout.size[1];
  return layout;
}

/// `layout` with the pitches that the application gave.
ImageLayout withPitches(ImageLayout layout, const cl_image_desc& given, cl_int code) {
  const size_t rowPitch = given.image_row_pitch != 0 ? given.image_row_pitch : layout.rowPitch;
  require(rowPitch >= layout.rowPitch && rowPitch % layout.pixelBytes == 0, code, "the row pitch ", rowPitch,
          " must be a multiple of the pixel size, and at least ", layout.rowPitch);
  const size_t sliceBytes = multiplySizes(rowPitch, layout.size[1]);
  // Kernels count the pixels of a slice in an int.
  require(sliceBytes / layout.pixelBytes <= CL_INT_MAX, CL_INVALID_IMAGE_SIZE, "the row pitch ", rowPitch,
          " is too large");
  const size_t slicePitch = layout.hasSlices() && given.image_slice_pitch != 0 ? given.image_slice_pitch : sliceBytes;
  require(slicePitch >= sliceBytes && slicePitch % rowPitch == 0, code, "the slice pitch ", slicePitch,
          " must be a multiple of the row pitch, and at least ", sliceBytes);
  layout.rowPitch = rowPitch;
  layout.slicePitch = slicePitch;
  return layout;
}

ImageLayout layoutOverBuffer(const Memory& buffer, const ImageLayout& tight, const cl_image_desc& given) {
  const ImageLayout layout = withPitches(tight, given, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  require(reinterpret_cast<uintptr_t>(buffer.hostPointer()) % layout.pixelBytes == 0 || !layout.hasRows(),
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the buffer's host pointer is not aligned to a pixel");
  require(layout.bytes() <= buffer.size(), CL_INVALID_IMAGE_DESCRIPTOR, "the image needs ", layout.bytes(),
          " bytes, but the buffer has ", buffer.size());
  return layout;
}

/// The standard lets a view differ from its image only in channel orders that we do not have.
ImageLayout layoutOverImage(const Image& image, const ImageLayout& tight, const cl_image_desc& given) {
  const ImageLayout& layout = image.layout();
  require(tight.size == layout.size && (given.image_row_pitch == 0 || given.image_row_pitch == layout.rowPitch),
          CL_INVALID_IMAGE_DESCRIPTOR, "the size or the pitch differs from that of the underlying image");
  require(isSameFormat(tight.format, layout.format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "the format differs from that of the underlying image");
  return layout;
}

Ref<Image> createView(const Context& context, const ImageLayout& tight, const cl_image_desc& given, MemorySpec spec) {
  Memory& parent = unwrap<Memory>(given.mem_object, CL_INVALID_IMAGE_DESCRIPTOR);
  const bool is2d = tight.type == CL_MEM_OBJECT_IMAGE2D;
  require(parent.isBuffer() ? is2d || tight.type == CL_MEM_OBJECT_IMAGE1D_BUFFER : is2d && parent.type() == tight.type,
          CL_INVALID_IMAGE_DESCRIPTOR, "an image of this type cannot be made from that memory object");
  require(&parent.context() == &context, CL_INVALID_IMAGE_DESCRIPTOR, "the memory object is of another context");
  spec.flags = checkInheritedFlags(parent, spec.flags);
  const ImageLayout layout = parent.isBuffer() ? layoutOverBuffer(parent, tight, given)
                                               : layoutOverImage(static_cast<Image&>(parent), tight, given);
  return make<Image>(parent, layout, std::move(spec));
}

Ref<Image> createImage(cl_context handle, const cl_mem_properties* properties, cl_mem_flags flags,
                       const ImageRequest& request, void* hostPointer) {
  Context& context = unwrap<Context>(handle);
  requireImages(context);
  MemorySpec spec = checkMemorySpec(properties, flags, hostPointer);
  const ImageLayout tight = checkShape(context, request);
  const cl_image_desc& given = *request.description;
  if (given.mem_object != nullptr || tight.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    spec.flags = flags;
    return createView(context, tight, given, std::move(spec));
  }
  require(
      hostPointer != nullptr || (given.image_row_pitch == 0 && (given.image_slice_pitch == 0 || !tight.hasSlices())),
      request.badShapeCode, "the pitches must be 0 when there is no host pointer");
  require(tight.bytes() <= context.largest(&DeviceDescription::maxAllocationBytes), CL_INVALID_IMAGE_SIZE,
          "the image's ", tight.bytes(), " bytes are more than can be allocated");
  const ImageLayout onHost = withPitches(tight, given, request.badShapeCode);
  return make<Image>(context, (flags & CL_MEM_USE_HOST_PTR) != 0 ? onHost : tight, spec,
                     Pitched{static_cast<Address>(hostPointer), onHost.rowPitch, onHost.slicePitch});
}

void describe(const Image& image, cl_image_info name, InfoWriter out) {
  const ImageLayout& layout = image.layout();
  const Memory* parent = image.parent();
  switch (name) {
    case CL_IMAGE_FORMAT: return out.value<cl_image_format>(layout.format);
    case CL_IMAGE_ELEMENT_SIZE: return out.value<size_t>(layout.pixelBytes);
    case CL_IMAGE_ROW_PITCH: return out.value<size_t>(layout.rowPitch);
    case CL_IMAGE_SLICE_PITCH: return out.value<size_t>(layout.hasSlices() ? layout.slicePitch : 0);
    case CL_IMAGE_WIDTH: return out.value<size_t>(layout.size[0]);
    case CL_IMAGE_HEIGHT: return out.value<size_t>(layout.hasRows() ? layout.size[1] : 0);
    case CL_IMAGE_DEPTH: return out.value<size_t>(layout.hasDepth() ? layout.size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE: return out.value<size_t>(layout.isArray() ? layout.size[2] : 0);
    case CL_IMAGE_BUFFER:
      return out.value<cl_mem>(parent != nullptr && parent->isBuffer() ? parent->handle() : nullptr);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES: return out.value<cl_uint>(0);
    default: fail(CL_INVALID_VALUE, "unknown image query ", name);
  }
}

}  // namespace
}  // namespace lockstep

using namespace lockstep;

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* hostPointer, cl_int* status) {
  return api::create(context, status,
                     [&] { return createImage(context, nullptr, flags, {format, description}, hostPointer); });
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                                   const cl_image_format* format, const cl_image_desc* description, void* hostPointer,
                                   cl_int* status) {
  return api::create(context, status,
                     [&] { return createImage(context, properties, flags, {format, description}, hostPointer); });
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t rowPitch, void* hostPointer, cl_int* status) {
  return api::create(context, status, [&] {
    const cl_image_desc description{
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height, .image_row_pitch = rowPitch};
    return createImage(context, nullptr, flags, {format, &description, CL_INVALID_IMAGE_SIZE}, hostPointer);
  });
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t depth, size_t rowPitch, size_t slicePitch, void* hostPointer,
                       cl_int* status) {
  return api::create(context, status, [&] {
    unwrap<Context>(context);
    require(depth > 1, CL_INVALID_IMAGE_SIZE, "this call needs a depth above 1");
    const cl_image_desc description{.image_type = CL_MEM_OBJECT_IMAGE3D,
                                    .image_width = width,
                                    .image_height = height,
                                    .image_depth = depth,
                                    .image_row_pitch = rowPitch,
                                    .image_slice_pitch = slicePitch};
    return createImage(context, nullptr, flags, {format, &description, CL_INVALID_IMAGE_SIZE}, hostPointer);
  });
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
                                  cl_image_format* formats, cl_uint* count) {
  return api::call(context, [&] {
    const bool hasImages = unwrap<Context>(context).hasImages();
    checkMemoryFlags(flags & ~CL_MEM_KERNEL_READ_AND_WRITE);
    require(isImageType(type), CL_INVALID_VALUE, "unknown image type ", type);
    checkListRequest(capacity, formats);
    returnList(hasImages ? supportedFormats() : std::vector<cl_image_format>(), capacity, formats, count);
  });
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t size, void* value, size_t* sizeOut) {
  return api::call(image, [&] { describe(unwrap<Image>(image), name, {size, value, sizeOut}); });
}
