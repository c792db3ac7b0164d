#include <CL/opencl.hpp>

#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/commands.hpp"

namespace lockstep::tools {

namespace {

const char* typeName(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "GPU";
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "CPU" : "accelerator";
}

void describe(const cl::Device& device) {
  std::cout << '\n'
            << device.getInfo<CL_DEVICE_NAME>() << '\n'
            << "  type            " << typeName(device.getInfo<CL_DEVICE_TYPE>()) << '\n'
            << "  version         " << device.getInfo<CL_DEVICE_VERSION>() << '\n'
            << "  compute units   " << device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() << '\n'
            << "  float lanes     " << device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>() << '\n'
            << "  largest group   " << device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>() << '\n'
            << "  global memory   " << (device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() >> 20) << " MiB\n"
            << "  local memory    " << (device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() >> 10) << " KiB\n";
  std::string languages;
  device.getInfo(CL_DEVICE_IL_VERSION_KHR, &languages);
  if (!languages.empty())
    std::cout << "  SPIR-V          1.0 to " << languages.substr(languages.rfind('_') + 1) << '\n';
  if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_ti_msmc_buffers") != std::string::npos) {
    cl_ulong bytes = 0;
    device.getInfo(CL_DEVICE_MSMC_MEM_SIZE_TI, &bytes);
    std::cout << "  on-chip memory  " << (bytes >> 10) << " KiB\n";
  }
}

void explainMissingGpu(const cl::Platform& platform) {
  void* query = clGetExtensionFunctionAddressForPlatform(platform(), "clGetReasonForNoGpuLOCKSTEP");
  if (const char* reason = reinterpret_cast<const char* (*)()>(query)()) std::cout << "\nNo GPU: " << reason << '\n';
}

void describeTranslator(const cl::Platform& platform) {
  void* query = clGetExtensionFunctionAddressForPlatform(platform(), "clGetSpirvTranslatorLOCKSTEP");
  const std::string words = reinterpret_cast<const char* (*)()>(query)();
  std::cout << (words.starts_with('/') ? "\nSPIR-V translator: " : "\nNo OpenCL 3.1: there is ") << words << '\n';
}

void listDevices() try {
  selectThisInstall();
  const cl::Platform platform = cl::Platform::get();
  std::vector<cl::Device> devices;
  platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  if (devices.empty()) throw std::runtime_error("no device is selected; see LOCKSTEP_DEVICES");
  std::cout << platform.getInfo<CL_PLATFORM_VERSION>() << '\n';
  for (const cl::Device& device : devices) describe(device);
  describeTranslator(platform);
  explainMissingGpu(platform);
} catch (const cl::Error& error) {
  throw std::runtime_error(std::string(error.what()) + " failed with " + std::to_string(error.err()));
}

}  // namespace

void addInfoCommand(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("info", "List the devices");
  addDeviceOption(command);
  command.callback(listDevices);
}

}  // namespace lockstep::tools
