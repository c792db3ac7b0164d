// The commands on boxes within buffers.
#include "api/checks.hpp"
#include "api/memory.hpp"

namespace lockstep {
namespace {

/// One side of a transfer, as the application gives it: a pitch of 0 means no gaps.
struct RectSide {
  const size_t* origin;
  size_t rowPitch;
  size_t slicePitch;
};

struct Rect {
  size_t offset;
  size_t rowPitch;
  size_t slicePitch;
};

size_t offsetOf(const Extent& point, size_t rowPitch, size_t slicePitch) {
  return addSizes(point[0], addSizes(multiplySizes(point[1], rowPitch), multiplySizes(point[2], slicePitch)));
}

Rect checkRect(const RectSide& side, const Extent& size) {
  const size_t rowPitch = side.rowPitch != 0 ? side.rowPitch : size[0];
  const size_t sliceBytes = multiplySizes(rowPitch, size[1]);
  const size_t slicePitch = side.slicePitch != 0 ? side.slicePitch : sliceBytes;
  require(rowPitch >= size[0], CL_INVALID_VALUE, "the row pitch ", rowPitch, " is less than the width ", size[0]);
  require(slicePitch >= sliceBytes && slicePitch % rowPitch == 0, CL_INVALID_VALUE, "the slice pitch ", slicePitch,
          " must be a multiple of the row pitch, and at least ", sliceBytes);
  return {offsetOf(checkOrigin(side.origin), rowPitch, slicePitch), rowPitch, slicePitch};
}

Location checkBox(Buffer& buffer, const Rect& rect, const Extent& size) {
  checkRange(buffer, rect.offset, offsetOf({size[0], size[1] - 1, size[2] - 1}, rect.rowPitch, rect.slicePitch));
  return {buffer, rect.offset, rect.rowPitch, rect.slicePitch};
}

/// `submit` is submitRead or submitWrite.
void transferRect(decltype(submitRead) submit, cl_command_type type, Enqueue&& enqueue, cl_bool blocking, cl_mem handle,
                  const RectSide& bufferSide, const void* pointer, const RectSide& hostSide, const size_t* region) {
  Buffer& buffer = enqueue.operand<Buffer>(handle);
  checkHostPointer(pointer);
  const Extent size = checkRegion(region);
  const Rect host = checkRect(hostSide, size);
  submit(enqueue, type, blocking, Location(pointer, host.offset, host.rowPitch, host.slicePitch),
         checkBox(buffer, checkRect(bufferSide, size), size), size);
}

}  // namespace
}  // namespace lockstep

using namespace lockstep;

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
                               const size_t* hostOrigin, const size_t* region, size_t rowPitch, size_t slicePitch,
                               size_t hostRowPitch, size_t hostSlicePitch, void* pointer, cl_uint waitCount,
                               const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    transferRect(submitRead, CL_COMMAND_READ_BUFFER_RECT, {queue, waitCount, waitList, event}, blocking, buffer,
                 {origin, rowPitch, slicePitch}, pointer, {hostOrigin, hostRowPitch, hostSlicePitch}, region);
  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
                                const size_t* hostOrigin, const size_t* region, size_t rowPitch, size_t slicePitch,
                                size_t hostRowPitch, size_t hostSlicePitch, const void* pointer, cl_uint waitCount,
                                const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    transferRect(submitWrite, CL_COMMAND_WRITE_BUFFER_RECT, {queue, waitCount, waitList, event}, blocking, buffer,
                 {origin, rowPitch, slicePitch}, pointer, {hostOrigin, hostRowPitch, hostSlicePitch}, region);
  });
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* fromOrigin,
                               const size_t* toOrigin, const size_t* region, size_t fromRowPitch, size_t fromSlicePitch,
                               size_t toRowPitch, size_t toSlicePitch, cl_uint waitCount, const cl_event* waitList,
                               cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Buffer& source = enqueue.operand<Buffer>(from);
    Buffer& target = enqueue.operand<Buffer>(to);
    const Extent size = checkRegion(region);
    const Rect read = checkRect({fromOrigin, fromRowPitch, fromSlicePitch}, size);
    const Rect written = checkRect({toOrigin, toRowPitch, toSlicePitch}, size);
    require(from != to || read.rowPitch == written.rowPitch || read.slicePitch == written.slicePitch, CL_INVALID_VALUE,
            "within one buffer, the row pitches and the slice pitches cannot both differ");
    submitCopy(enqueue, CL_COMMAND_COPY_BUFFER_RECT, checkBox(target, written, size), checkBox(source, read, size),
               size);
  });
}
