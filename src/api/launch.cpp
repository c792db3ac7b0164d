// Enqueuing kernels, and the local size that they get.
#include "api/enqueue.hpp"
#include "core/kernel_launch.hpp"
#include "core/memory_work.hpp"

using namespace lockstep;

namespace {

void checkArguments(const Kernel& kernel, const Kernel::Binding& binding) {
  const KernelInfo& info = *binding.info;
  for (size_t i = 0; i < info.args.size(); ++i) {
    const Kernel::Argument& argument = kernel.arguments()[i];
    require(argument.isSet && (argument.memory == nullptr || !argument.memoryLife.expired()), CL_INVALID_KERNEL_ARGS,
            "argument ", i, " ('", info.args[i].name, "') of kernel '", info.name,
            argument.isSet ? "' is a memory object that has been released" : "' is not set");
  }
  const uint64_t localBytes = info.staticLocalBytes + kernel.localArgumentBytes();
  const uint64_t available = binding.device->description().localMemoryBytes;
  require(localBytes <= available, CL_OUT_OF_RESOURCES, "kernel '", info.name, "' needs ", localBytes,
          " bytes of local memory, but the device has ", available);
}

NdRange checkGlobalRange(cl_uint dimensions, const size_t* offset, const size_t* global) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION, "a range has 1 to 3 dimensions, not ",
          dimensions);
  NdRange range{.dimensions = dimensions};
  uint64_t items = 1;
  for (cl_uint d = 0; d < dimensions; ++d) {
    range.global[d] = global != nullptr ? global[d] : 0;
    range.offset[d] = offset != nullptr ? offset[d] : 0;
    require(range.offset[d] <= SIZE_MAX - range.global[d], CL_INVALID_GLOBAL_OFFSET, "in dimension ", d,
            " the offset plus the global size exceeds a size_t");
    require(!__builtin_mul_overflow(items, range.global[d], &items), CL_INVALID_GLOBAL_WORK_SIZE,
            "the number of work-items exceeds a size_t");
  }
  return range;
}

void checkLocalSize(const NdRange& range, const Kernel::Binding& binding) {
  const KernelInfo& info = *binding.info;
  const DeviceDescription& device = binding.device->description();
  for (size_t d = 0; d < 3; ++d) {
    const uint64_t size = range.local[d];
    const size_t longestEdge = d == 2 ? device.maxGroupDepth : device.maxGroupSize;
    require(size != 0, CL_INVALID_WORK_GROUP_SIZE, "the local size is 0 in dimension ", d);
    require(size <= longestEdge, CL_INVALID_WORK_ITEM_SIZE, "the local size is ", size, " in dimension ", d,
            ", but the device allows ", longestEdge);
    require(info.requiredGroupSize[d] == 0 || info.requiredGroupSize[d] == size, CL_INVALID_WORK_GROUP_SIZE,
            "the local size is ", size, " in dimension ", d, ", but kernel '", info.name, "' requires ",
            info.requiredGroupSize[d]);
    require(size == 1 || !info.needsUniformGroups || range.global[d] % size == 0, CL_INVALID_WORK_GROUP_SIZE,
            "in dimension ", d, " the local size ", size, " does not divide the global size ", range.global[d],
            "; that takes -cl-std=CL2.0 or later, without -cl-uniform-work-group-size");
  }
  const auto [x, y, z] = range.local;
  const size_t most = binding.code->maxGroupSize();
  require(x * y <= most && x * y * z <= most, CL_INVALID_WORK_GROUP_SIZE, "a work-group has ", x, " x ", y, " x ", z,
          " work-items, but kernel '", info.name, "' allows ", most);
}

void chooseLocalSize(NdRange& range, const Kernel::Binding& binding, const Device& device) {
  if (binding.info->requiredGroupSize[0] != 0) {
    std::copy_n(binding.info->requiredGroupSize.begin(), range.dimensions, range.local.begin());
  } else {
    range.local = binding.code->chooseLocalSize(range.global, device.description().computeUnits);
  }
}

void enqueueKernel(Enqueue& enqueue, cl_command_type type, cl_kernel handle, cl_uint dimensions, const size_t* offset,
                   const size_t* global, const size_t* local) {
  const Kernel& kernel = enqueue.operand<Kernel>(handle);
  const Kernel::Binding& binding = kernel.on(enqueue.device(), CL_INVALID_PROGRAM_EXECUTABLE);
  NdRange range = checkGlobalRange(dimensions, offset, global);
  checkArguments(kernel, binding);
  if (volumeOf(range.global) == 0) {
    enqueue.submit<CountedNoWork>(type, CountedNoWork{.kernel = binding.code->profileId});
    return;
  }
  if (local != nullptr) {
    std::copy_n(local, dimensions, range.local.begin());
  } else {
    chooseLocalSize(range, binding, enqueue.device());
  }
  checkLocalSize(range, binding);
  const bool timesOut = (enqueue.queue().properties() & CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI) != 0;
  enqueue.submit<KernelLaunch>(type, kernel, binding, range, timesOut ? kernel.timeoutMilliseconds() : 0);
}

}  // namespace

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint waitCount, const cl_event* waitList,
                              cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    enqueueKernel(enqueue, CL_COMMAND_NDRANGE_KERNEL, kernel, dimensions, offset, global, local);
  });
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, size_t* local) {
  return api::call(queue, [&] {
    const Enqueue enqueue(queue, 0, nullptr, nullptr);
    const Kernel& kernel = enqueue.operand<Kernel>(handle);
    const Kernel::Binding& binding = kernel.on(enqueue.device(), CL_INVALID_PROGRAM_EXECUTABLE);
    NdRange range = checkGlobalRange(dimensions, offset, global);
    require(volumeOf(range.global) != 0, CL_INVALID_GLOBAL_WORK_SIZE, "the global size is null or has a zero");
    require(local != nullptr, CL_INVALID_VALUE, "there is no room for the local size");
    checkArguments(kernel, binding);
    chooseLocalSize(range, binding, enqueue.device());
    std::copy_n(range.local.begin(), dimensions, local);
  });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount, const cl_event* waitList,
                     cl_event* event) {
  return api::call(queue, [&] {
    constexpr size_t kOne = 1;
    Enqueue enqueue(queue, waitCount, waitList, event);
    enqueueKernel(enqueue, CL_COMMAND_TASK, kernel, 1, nullptr, &kOne, &kOne);
  });
}
