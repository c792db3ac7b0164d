// Queries about programs and their builds.
#include <algorithm>

#include "api/entry.hpp"
#include "api/info_writer.hpp"
#include "core/program.hpp"

using namespace lockstep;

namespace {

template <class T, class Answer>
void answerForEachDevice(const Program& program, InfoWriter out, Answer answer) {
  std::vector<T> answers;
  for (const Ref<Device>& device : program.devices()) answers.push_back(answer(*device));
  out.array<T>(answers);
}

size_t binarySize(const Program::Build& build) {
  return build.binary ? build.binary->bytes.size() : 0;
}

/// The application passes an array of pointers, and the binaries go where those point.
void copyBinaries(const Program& program, InfoWriter out) {
  auto** destinations = static_cast<char**>(out.reserve(program.devices().size() * sizeof(char*)));
  if (destinations == nullptr) return;
  for (const Ref<Device>& device : program.devices()) {
    char* destination = *destinations++;
    const auto binary = program.buildOn(*device).binary;
    if (destination != nullptr && binary) std::ranges::copy(binary->bytes, destination);
  }
}

std::string kernelNames(const DeviceProgram& executable) {
  std::string names;
  for (const KernelInfo& kernel : executable.info().kernels) names += (names.empty() ? "" : ";") + kernel.name;
  return names;
}

void describe(const Program& program, cl_program_info name, InfoWriter out) {
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return out.value<cl_uint>(program.applicationRefs());
    case CL_PROGRAM_CONTEXT: return out.value<cl_context>(program.context().handle());
    case CL_PROGRAM_NUM_DEVICES: return out.value<cl_uint>(program.devices().size());
    case CL_PROGRAM_DEVICES:
      return answerForEachDevice<cl_device_id>(program, out, [](const Device& device) { return device.handle(); });
    case CL_PROGRAM_SOURCE: return out.string(program.source());
    case CL_PROGRAM_IL: return out.array<char>(program.spirv());
    case CL_PROGRAM_BINARY_SIZES:
      return answerForEachDevice<size_t>(program, out,
                                         [&](const Device& on) { return binarySize(program.buildOn(on)); });
    case CL_PROGRAM_BINARIES: return copyBinaries(program, out);
    case CL_PROGRAM_NUM_KERNELS: return out.value<size_t>(program.anyExecutable()->info().kernels.size());
    case CL_PROGRAM_KERNEL_NAMES: return out.string(kernelNames(*program.anyExecutable()));
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: program.anyExecutable(); return out.value<cl_bool>(CL_FALSE);
    default: fail(CL_INVALID_VALUE, "unknown program query ", name);
  }
}

void describe(const Program::Build& build, cl_program_build_info name, InfoWriter out) {
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return out.value<cl_build_status>(build.status);
    case CL_PROGRAM_BUILD_OPTIONS: return out.string(build.options);
    case CL_PROGRAM_BUILD_LOG: return out.string(build.log);
    case CL_PROGRAM_BINARY_TYPE:
      return out.value<cl_program_binary_type>(build.binary ? static_cast<cl_program_binary_type>(build.binary->type)
                                                            : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return out.value<size_t>(build.binary ? build.binary->info.globalVariableBytes : 0);
    default: fail(CL_INVALID_VALUE, "unknown build query ", name);
  }
}

}  // namespace

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void* value, size_t* sizeOut) {
  return api::call(program, [&] { describe(unwrap<Program>(program), name, {size, value, sizeOut}); });
}

cl_int clGetProgramBuildInfo(cl_program handle, cl_device_id deviceHandle, cl_program_build_info name, size_t size,
                             void* value, size_t* sizeOut) {
  return api::call(handle, [&] {
    const Program& program = unwrap<Program>(handle);
    const Device& device = unwrap<Device>(deviceHandle);
    require(program.serves(device), CL_INVALID_DEVICE, "the device is not one of the program's");
    describe(program.buildOn(device), name, {size, value, sizeOut});
  });
}
