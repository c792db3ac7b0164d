// Making buffers, and the commands on ranges of them.
#include "api/checks.hpp"
#include "api/memory.hpp"

namespace lockstep {
namespace {

Ref<Buffer> createBuffer(cl_context handle, const cl_mem_properties* properties, cl_mem_flags flags, size_t size,
                         void* hostPointer) {
  Context& context = unwrap<Context>(handle);
  const cl_mem_flags onChip = context.onChipMemory() != nullptr ? flags & CL_MEM_USE_MSMC_TI : 0;
  MemorySpec spec = checkMemorySpec(properties, flags & ~onChip, hostPointer);
  spec.flags |= onChip;
  checkAllocationSize(context, size);
  if (const auto svm = (flags & CL_MEM_USE_HOST_PTR) != 0 ? context.svm().find(hostPointer) : std::nullopt) {
    require(static_cast<Address>(hostPointer) + size <= svm->data() + svm->size(), CL_INVALID_BUFFER_SIZE,
            "the buffer reaches beyond the SVM allocation that it uses");
  }
  return make<Buffer>(context, size, spec);
}

const cl_buffer_region& checkSubRegion(Buffer& parent, cl_buffer_create_type type, const void* info) {
  require(type == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE, "unknown type of sub-buffer ", type);
  require(info != nullptr, CL_INVALID_VALUE, "the region is null");
  const auto& region = *static_cast<const cl_buffer_region*>(info);
  require(region.size != 0, CL_INVALID_BUFFER_SIZE, "the size is 0");
  checkRange(parent, region.origin, region.size);
  require(region.origin % kMaxTypeAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin ", region.origin,
          " is not a multiple of ", kMaxTypeAlignment);
  return region;
}

}  // namespace
}  // namespace lockstep

using namespace lockstep;

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* hostPointer, cl_int* status) {
  return api::create(context, status, [&] { return createBuffer(context, nullptr, flags, size, hostPointer); });
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                                    size_t size, void* hostPointer, cl_int* status) {
  return api::create(context, status, [&] { return createBuffer(context, properties, flags, size, hostPointer); });
}

cl_mem clCreateSubBuffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* info,
                         cl_int* status) {
  return api::create(handle, status, [&] {
    Buffer& parent = unwrap<Buffer>(handle);
    require(!parent.isSubBuffer(), CL_INVALID_MEM_OBJECT, "a sub-buffer cannot be divided again");
    const cl_mem_flags onChip = parent.flags() & CL_MEM_USE_MSMC_TI;
    const cl_mem_flags inherited = checkInheritedFlags(parent, flags & ~onChip) | onChip;
    return make<Buffer>(parent, checkSubRegion(parent, type, info), inherited);
  });
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                           void* pointer, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Location source = checkRange(enqueue.operand<Buffer>(buffer), offset, size);
    checkHostPointer(pointer);
    submitRead(enqueue, CL_COMMAND_READ_BUFFER, blocking, Location(pointer), std::move(source), {size, 1, 1});
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                            const void* pointer, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Location target = checkRange(enqueue.operand<Buffer>(buffer), offset, size);
    checkHostPointer(pointer);
    submitWrite(enqueue, CL_COMMAND_WRITE_BUFFER, blocking, Location(pointer), std::move(target), {size, 1, 1});
  });
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset, size_t toOffset,
                           size_t size, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Buffer& source = enqueue.operand<Buffer>(from);
    Buffer& target = enqueue.operand<Buffer>(to);
    submitCopy(enqueue, CL_COMMAND_COPY_BUFFER, checkRange(target, toOffset, size),
               checkRange(source, fromOffset, size), {size, 1, 1});
  });
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t patternSize,
                           size_t offset, size_t size, cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Location target = checkRange(enqueue.operand<Buffer>(buffer), offset, size);
    enqueue.submit<FillWork>(CL_COMMAND_FILL_BUFFER, std::move(target), Extent{size, 1, 1},
                             checkPattern(pattern, patternSize, offset, size));
  });
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                         size_t size, cl_uint waitCount, const cl_event* waitList, cl_event* event, cl_int* status) {
  return api::produce(queue, status, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    const Location place = checkRange(enqueue.operand<Buffer>(buffer), offset, size);
    require(size != 0, CL_INVALID_VALUE, "the size is 0");
    return submitMap(enqueue, CL_COMMAND_MAP_BUFFER, blocking, flags, place, {size, 1, 1});
  });
}
