// Queries about kernels, their arguments, work-groups and sub-groups.
#include <cstring>

#include "api/entry.hpp"
#include "api/info_writer.hpp"
#include "core/kernel.hpp"

using namespace lockstep;

namespace {

void describe(const Kernel& kernel, cl_kernel_info name, InfoWriter out) {
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return out.string(kernel.info().name);
    case CL_KERNEL_NUM_ARGS: return out.value<cl_uint>(kernel.info().args.size());
    case CL_KERNEL_REFERENCE_COUNT: return out.value<cl_uint>(kernel.applicationRefs());
    case CL_KERNEL_CONTEXT: return out.value<cl_context>(kernel.context().handle());
    case CL_KERNEL_PROGRAM: return out.value<cl_program>(kernel.program().handle());
    case CL_KERNEL_ATTRIBUTES:
      return out.string(kernel.program().origin() == Program::Origin::Binary ? "" : kernel.info().attributes);
    default: fail(CL_INVALID_VALUE, "unknown kernel query ", name);
  }
}

cl_kernel_arg_address_qualifier addressQualifier(ArgKind kind) {
  switch (kind) {
    case ArgKind::GlobalPointer:
    case ArgKind::Image: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case ArgKind::ConstantPointer: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case ArgKind::LocalPointer: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

void describeArgument(const Kernel& kernel, cl_uint index, cl_kernel_arg_info name, InfoWriter out) {
  const ArgInfo& arg = kernel.argumentInfo(index);
  require(kernel.describesArguments(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
          "the program was built without -cl-kernel-arg-info");
  switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return out.value<cl_kernel_arg_address_qualifier>(addressQualifier(arg.kind));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return out.value<cl_kernel_arg_access_qualifier>(arg.accessQualifier);
    case CL_KERNEL_ARG_TYPE_NAME: return out.string(arg.typeName);
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return out.value<cl_kernel_arg_type_qualifier>(arg.typeQualifiers);
    case CL_KERNEL_ARG_NAME: return out.string(arg.name);
    default: fail(CL_INVALID_VALUE, "unknown argument query ", name);
  }
}

const Kernel::Binding& checkDevice(const Kernel& kernel, cl_device_id device) {
  if (device != nullptr) return kernel.on(unwrap<Device>(device), CL_INVALID_DEVICE);
  const Program::Devices devices = kernel.program().devices();
  require(devices.size() == 1, CL_INVALID_DEVICE, "the kernel has ", devices.size(), " devices, and none is named");
  return kernel.on(*devices.front(), CL_INVALID_DEVICE);
}

/// The largest that a launch can have.
size_t maxGroupSize(const Kernel::Binding& binding) {
  const auto [x, y, z] = binding.info->requiredGroupSize;
  return x != 0 ? std::min<size_t>(volumeOf({x, y, z}), binding.code->maxGroupSize()) : binding.code->maxGroupSize();
}

size_t subGroupSize(const Kernel::Binding& binding) {
  const uint32_t required = binding.info->requiredSubGroupSize;
  return required != 0 ? required : binding.device->description().subGroupSize;
}

void describeGroups(const Kernel& kernel, const Kernel::Binding& binding, cl_kernel_work_group_info name,
                    InfoWriter out) {
  const KernelInfo& info = *binding.info;
  const auto [x, y, z] = info.requiredGroupSize;
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return out.value<size_t>(maxGroupSize(binding));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return out.value<std::array<size_t, 3>>({x, y, z});
    case CL_KERNEL_LOCAL_MEM_SIZE: return out.value<cl_ulong>(info.staticLocalBytes + kernel.localArgumentBytes());
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return out.value<size_t>(binding.code->preferredGroupSizeMultiple());
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
    case CL_KERNEL_PRIVATE_MEM_SIZE: return out.value<cl_ulong>(info.privateBytes);
    case CL_KERNEL_GLOBAL_WORK_SIZE: fail(CL_INVALID_VALUE, "only a built-in kernel has a largest global size");
    default: fail(CL_INVALID_VALUE, "unknown work-group query ", name);
  }
}

bool holdsOneToThreeSizes(size_t bytes) {
  return bytes % sizeof(size_t) == 0 && bytes >= sizeof(size_t) && bytes <= 3 * sizeof(size_t);
}

/// The product of the sizes that a sub-group query is given.
size_t checkInput(size_t bytes, const void* input, bool takesLocalSize) {
  require(input != nullptr && (takesLocalSize ? holdsOneToThreeSizes(bytes) : bytes == sizeof(size_t)),
          CL_INVALID_VALUE, "the query's input has to be ",
          takesLocalSize ? "one to three size_t values" : "one size_t");
  Extent sizes{1, 1, 1};
  std::memcpy(sizes.data(), input, bytes);
  return volumeOf(sizes);
}

void answerLocalSize(const Kernel::Binding& binding, size_t subGroups, size_t outputBytes, InfoWriter out) {
  const size_t width = subGroupSize(binding);
  const auto [x, y, z] = binding.info->requiredGroupSize;
  const std::array<size_t, 3> local =
      x != 0 ? std::array<size_t, 3>{x, y, z} : std::array<size_t, 3>{subGroups * width, 1, 1};
  const size_t dimensions = std::clamp<size_t>(outputBytes / sizeof(size_t), 1, 3);
  const size_t items = local[0] * (dimensions > 1 ? local[1] : 1) * (dimensions > 2 ? local[2] : 1);
  const bool fits = subGroups != 0 && subGroups <= maxGroupSize(binding) / width && items == subGroups * width;
  const std::array<size_t, 3> answer = fits ? local : std::array<size_t, 3>{};
  out.array<size_t>({answer.data(), dimensions});
}

}  // namespace

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t size, void* value, size_t* sizeOut) {
  return api::call(kernel, [&] { describe(unwrap<Kernel>(kernel), name, {size, value, sizeOut}); });
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t size, void* value,
                          size_t* sizeOut) {
  return api::call(kernel, [&] { describeArgument(unwrap<Kernel>(kernel), index, name, {size, value, sizeOut}); });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name, size_t size,
                                void* value, size_t* sizeOut) {
  return api::call(handle, [&] {
    const Kernel& kernel = unwrap<Kernel>(handle);
    describeGroups(kernel, checkDevice(kernel, device), name, {size, value, sizeOut});
  });
}

cl_int clGetKernelSubGroupInfo(cl_kernel handle, cl_device_id device, cl_kernel_sub_group_info name, size_t inputSize,
                               const void* input, size_t size, void* value, size_t* sizeOut) {
  return api::call(handle, [&] {
    const Kernel::Binding& binding = checkDevice(unwrap<Kernel>(handle), device);
    const size_t width = subGroupSize(binding);
    require(binding.device->description().hasFeature("__opencl_c_subgroups"), CL_INVALID_OPERATION,
            "the device has no sub-groups");
    const InfoWriter out(size, value, sizeOut);
    switch (name) {
      case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        return out.value<size_t>(std::min(width, checkInput(inputSize, input, true)));
      case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return out.value<size_t>(divideRoundingUp(checkInput(inputSize, input, true), width));
      case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return answerLocalSize(binding, checkInput(inputSize, input, false), size, out);
      case CL_KERNEL_MAX_NUM_SUB_GROUPS: return out.value<size_t>(divideRoundingUp(maxGroupSize(binding), width));
      case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return out.value<size_t>(0);
      case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: return out.value<size_t>(binding.info->requiredSubGroupSize);
      default: fail(CL_INVALID_VALUE, "unknown sub-group query ", name);
    }
  });
}
