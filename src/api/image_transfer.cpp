// The commands on images.
#include "api/checks.hpp"
#include "api/memory.hpp"
#include "core/image.hpp"
#include "core/image_format.hpp"

namespace lockstep {
namespace {

struct ImageBox {
  Location place;
  Extent size;  ///< bytes per row, rows and slices
};

ImageBox checkBox(Image& image, const size_t* origin, const size_t* region) {
  const ImageLayout& layout = image.layout();
  Extent start = checkOrigin(origin);
  Extent size = checkRegion(region);
  Extent bounds = layout.size;
  // The application counts the images of a 1D array in the second dimension.
  const bool is1dArray = layout.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  if (is1dArray) std::swap(bounds[1], bounds[2]);
  for (size_t i = 0; i < bounds.size(); ++i) {
    require(addSizes(start[i], size[i]) <= bounds[i], CL_INVALID_VALUE, "in dimension ", i, ", a region of ", size[i],
            " at ", start[i], " does not lie inside the image's ", bounds[i]);
  }
  if (is1dArray) {
    std::swap(start[1], start[2]);
    std::swap(size[1], size[2]);
  }
  const size_t offset = start[0] * layout.pixelBytes + start[1] * layout.rowPitch + start[2] * layout.slicePitch;
  return {{image, offset, layout.rowPitch, layout.slicePitch}, {size[0] * layout.pixelBytes, size[1], size[2]}};
}

/// `submit` is submitRead or submitWrite.
void transferImage(decltype(submitRead) submit, cl_command_type type, Enqueue&& enqueue, cl_bool blocking,
                   cl_mem handle, const size_t* origin, const size_t* region, const void* pointer, size_t rowPitch,
                   size_t slicePitch) {
  Image& image = enqueue.operand<Image>(handle);
  auto [place, size] = checkBox(image, origin, region);
  checkHostPointer(pointer);
  require(slicePitch == 0 || image.layout().hasSlices(), CL_INVALID_VALUE,
          "the slice pitch must be 0 for this type of image");
  if (rowPitch == 0) rowPitch = size[0];
  const size_t sliceBytes = multiplySizes(rowPitch, size[1]);
  if (slicePitch == 0) slicePitch = sliceBytes;
  require(rowPitch >= size[0], CL_INVALID_VALUE, "the row pitch ", rowPitch, " is less than a row's ", size[0],
          " bytes");
  require(slicePitch >= sliceBytes, CL_INVALID_VALUE, "the slice pitch ", slicePitch, " is less than a slice's ",
          sliceBytes, " bytes");
  submit(enqueue, type, blocking, Location(pointer, 0, rowPitch, slicePitch), std::move(place), size);
}

/// The place in a buffer for a box of `image`, without gaps.
Location checkPacked(Buffer& buffer, size_t offset, const Image& image, const Extent& size) {
  require(image.parent() != &buffer || image.type() != CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_INVALID_MEM_OBJECT,
          "the image is made from this very buffer");
  checkRange(buffer, offset, size[0] * size[1] * size[2]);
  return {buffer, offset, size[0], size[0] * size[1]};
}

/// Lets the slices of a 1D array meet the rows of another image, by calling them rows.
void slicesAsRows(ImageBox& box, const ImageLayout& layout) {
  if (layout.type != CL_MEM_OBJECT_IMAGE1D_ARRAY) return;
  box = {{*box.place.memory(), box.place.offset(), layout.slicePitch, 0}, {box.size[0], box.size[2], 1}};
}

}  // namespace
}  // namespace lockstep

using namespace lockstep;

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t* origin,
                          const size_t* region, size_t rowPitch, size_t slicePitch, void* pointer, cl_uint waitCount,
                          const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    transferImage(submitRead, CL_COMMAND_READ_IMAGE, {queue, waitCount, waitList, event}, blocking, image, origin,
                  region, pointer, rowPitch, slicePitch);
  });
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t* origin,
                           const size_t* region, size_t rowPitch, size_t slicePitch, const void* pointer,
                           cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    transferImage(submitWrite, CL_COMMAND_WRITE_IMAGE, {queue, waitCount, waitList, event}, blocking, image, origin,
                  region, pointer, rowPitch, slicePitch);
  });
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* fromOrigin,
                          const size_t* toOrigin, const size_t* region, cl_uint waitCount, const cl_event* waitList,
                          cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Image& source = enqueue.operand<Image>(from);
    Image& target = enqueue.operand<Image>(to);
    require(isSameFormat(source.layout().format, target.layout().format), CL_IMAGE_FORMAT_MISMATCH,
            "the images have different formats");
    ImageBox read = checkBox(source, fromOrigin, region);
    ImageBox written = checkBox(target, toOrigin, region);
    slicesAsRows(read, source.layout());
    slicesAsRows(written, target.layout());
    submitCopy(enqueue, CL_COMMAND_COPY_IMAGE, written.place, read.place, read.size);
  });
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* origin,
                                  const size_t* region, size_t offset, cl_uint waitCount, const cl_event* waitList,
                                  cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Image& image = enqueue.operand<Image>(from);
    Buffer& buffer = enqueue.operand<Buffer>(to);
    const auto [place, size] = checkBox(image, origin, region);
    enqueue.submit<CopyWork>(CL_COMMAND_COPY_IMAGE_TO_BUFFER, checkPacked(buffer, offset, image, size), place, size);
  });
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset, const size_t* origin,
                                  const size_t* region, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Buffer& buffer = enqueue.operand<Buffer>(from);
    Image& image = enqueue.operand<Image>(to);
    const auto [place, size] = checkBox(image, origin, region);
    enqueue.submit<CopyWork>(CL_COMMAND_COPY_BUFFER_TO_IMAGE, place, checkPacked(buffer, offset, image, size), size);
  });
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem handle, const void* color, const size_t* origin,
                          const size_t* region, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Image& image = enqueue.operand<Image>(handle);
    require(color != nullptr, CL_INVALID_VALUE, "the color is null");
    const auto [place, size] = checkBox(image, origin, region);
    const Pixel pixel = packColor(image.layout().format, color);
    enqueue.submit<FillWork>(CL_COMMAND_FILL_IMAGE, place, size, std::span(pixel).first(image.layout().pixelBytes));
  });
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem handle, cl_bool blocking, cl_map_flags flags,
                        const size_t* origin, const size_t* region, size_t* rowPitch, size_t* slicePitch,
                        cl_uint waitCount, const cl_event* waitList, cl_event* event, cl_int* status) {
  return api::produce(queue, status, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Image& image = enqueue.operand<Image>(handle);
    const ImageLayout& layout = image.layout();
    const ImageBox box = checkBox(image, origin, region);
    require(rowPitch != nullptr && (slicePitch != nullptr || !layout.hasSlices()), CL_INVALID_VALUE,
            "a pointer for a pitch is null");
    *rowPitch = layout.rowPitch;
    if (slicePitch != nullptr) *slicePitch = layout.hasSlices() ? layout.slicePitch : 0;
    return submitMap(enqueue, CL_COMMAND_MAP_IMAGE, blocking, flags, box.place, box.size);
  });
}
