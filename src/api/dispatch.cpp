// The table through which the loader calls us, and the look-up of extension functions.
#include <array>
#include <cstring>
#include <string_view>
#include <tuple>

#include "api/entry.hpp"
#include "api/ti_functions.hpp"
#include "core/platform.hpp"
#include "core/spirv_translator.hpp"

namespace lockstep {
namespace {

/// Fills the slot of an extension that we do not report, whatever its signature. The loader would call a null one.
struct Absent {
  template <class Result, class... Args>
  static Result refuse(Args... args) {
    if constexpr (std::is_pointer_v<Result>) {
      if (cl_int* status = std::get<sizeof...(Args) - 1>(std::tuple(args...))) *status = CL_INVALID_OPERATION;
      return nullptr;
    } else {
      return CL_INVALID_OPERATION;
    }
  }

  template <class Result, class... Args>
  using Slot = Result (*)(Args...);

  template <class Result, class... Args>
  constexpr operator Slot<Result, Args...>() const {
    return refuse<Result, Args...>;
  }
};

/// For the slots that have no signature on other systems, where no loader calls them.
void* const kWindowsOnly = reinterpret_cast<void*>(Absent::refuse<cl_int>);

/// For `lockstep info`: the translator's path, or else what it lacks.
const char* translatorInWords() {
  const SpirvTranslator& translator = spirvTranslator();
  return (translator.servesOpenCl31() ? translator.path : translator.shortfall).c_str();
}

const cl_icd_dispatch kTable30 = {
    .clGetPlatformIDs = clGetPlatformIDs,
    .clGetPlatformInfo = clGetPlatformInfo,
    .clGetDeviceIDs = clGetDeviceIDs,
    .clGetDeviceInfo = clGetDeviceInfo,
    .clCreateContext = clCreateContext,
    .clCreateContextFromType = clCreateContextFromType,
    .clRetainContext = clRetainContext,
    .clReleaseContext = clReleaseContext,
    .clGetContextInfo = clGetContextInfo,
    .clCreateCommandQueue = clCreateCommandQueue,
    .clRetainCommandQueue = clRetainCommandQueue,
    .clReleaseCommandQueue = clReleaseCommandQueue,
    .clGetCommandQueueInfo = clGetCommandQueueInfo,
    .clSetCommandQueueProperty = clSetCommandQueueProperty,
    .clCreateBuffer = clCreateBuffer,
    .clCreateImage2D = clCreateImage2D,
    .clCreateImage3D = clCreateImage3D,
    .clRetainMemObject = clRetainMemObject,
    .clReleaseMemObject = clReleaseMemObject,
    .clGetSupportedImageFormats = clGetSupportedImageFormats,
    .clGetMemObjectInfo = clGetMemObjectInfo,
    .clGetImageInfo = clGetImageInfo,
    .clCreateSampler = clCreateSampler,
    .clRetainSampler = clRetainSampler,
    .clReleaseSampler = clReleaseSampler,
    .clGetSamplerInfo = clGetSamplerInfo,
    .clCreateProgramWithSource = clCreateProgramWithSource,
    .clCreateProgramWithBinary = clCreateProgramWithBinary,
    .clRetainProgram = clRetainProgram,
    .clReleaseProgram = clReleaseProgram,
    .clBuildProgram = clBuildProgram,
    .clUnloadCompiler = clUnloadCompiler,
    .clGetProgramInfo = clGetProgramInfo,
    .clGetProgramBuildInfo = clGetProgramBuildInfo,
    .clCreateKernel = clCreateKernel,
    .clCreateKernelsInProgram = clCreateKernelsInProgram,
    .clRetainKernel = clRetainKernel,
    .clReleaseKernel = clReleaseKernel,
    .clSetKernelArg = clSetKernelArg,
    .clGetKernelInfo = clGetKernelInfo,
    .clGetKernelWorkGroupInfo = clGetKernelWorkGroupInfo,
    .clWaitForEvents = clWaitForEvents,
    .clGetEventInfo = clGetEventInfo,
    .clRetainEvent = clRetainEvent,
    .clReleaseEvent = clReleaseEvent,
    .clGetEventProfilingInfo = clGetEventProfilingInfo,
    .clFlush = clFlush,
    .clFinish = clFinish,
    .clEnqueueReadBuffer = clEnqueueReadBuffer,
    .clEnqueueWriteBuffer = clEnqueueWriteBuffer,
    .clEnqueueCopyBuffer = clEnqueueCopyBuffer,
    .clEnqueueReadImage = clEnqueueReadImage,
    .clEnqueueWriteImage = clEnqueueWriteImage,
    .clEnqueueCopyImage = clEnqueueCopyImage,
    .clEnqueueCopyImageToBuffer = clEnqueueCopyImageToBuffer,
    .clEnqueueCopyBufferToImage = clEnqueueCopyBufferToImage,
    .clEnqueueMapBuffer = clEnqueueMapBuffer,
    .clEnqueueMapImage = clEnqueueMapImage,
    .clEnqueueUnmapMemObject = clEnqueueUnmapMemObject,
    .clEnqueueNDRangeKernel = clEnqueueNDRangeKernel,
    .clEnqueueTask = clEnqueueTask,
    .clEnqueueNativeKernel = clEnqueueNativeKernel,
    .clEnqueueMarker = clEnqueueMarker,
    .clEnqueueWaitForEvents = clEnqueueWaitForEvents,
    .clEnqueueBarrier = clEnqueueBarrier,
    .clGetExtensionFunctionAddress = clGetExtensionFunctionAddress,
    .clCreateFromGLBuffer = Absent(),
    .clCreateFromGLTexture2D = Absent(),
    .clCreateFromGLTexture3D = Absent(),
    .clCreateFromGLRenderbuffer = Absent(),
    .clGetGLObjectInfo = Absent(),
    .clGetGLTextureInfo = Absent(),
    .clEnqueueAcquireGLObjects = Absent(),
    .clEnqueueReleaseGLObjects = Absent(),
    .clGetGLContextInfoKHR = Absent(),
    .clGetDeviceIDsFromD3D10KHR = kWindowsOnly,
    .clCreateFromD3D10BufferKHR = kWindowsOnly,
    .clCreateFromD3D10Texture2DKHR = kWindowsOnly,
    .clCreateFromD3D10Texture3DKHR = kWindowsOnly,
    .clEnqueueAcquireD3D10ObjectsKHR = kWindowsOnly,
    .clEnqueueReleaseD3D10ObjectsKHR = kWindowsOnly,
    .clSetEventCallback = clSetEventCallback,
    .clCreateSubBuffer = clCreateSubBuffer,
    .clSetMemObjectDestructorCallback = clSetMemObjectDestructorCallback,
    .clCreateUserEvent = clCreateUserEvent,
    .clSetUserEventStatus = clSetUserEventStatus,
    .clEnqueueReadBufferRect = clEnqueueReadBufferRect,
    .clEnqueueWriteBufferRect = clEnqueueWriteBufferRect,
    .clEnqueueCopyBufferRect = clEnqueueCopyBufferRect,
    .clCreateSubDevicesEXT = Absent(),
    .clRetainDeviceEXT = Absent(),
    .clReleaseDeviceEXT = Absent(),
    .clCreateEventFromGLsyncKHR = Absent(),
    .clCreateSubDevices = clCreateSubDevices,
    .clRetainDevice = clRetainDevice,
    .clReleaseDevice = clReleaseDevice,
    .clCreateImage = clCreateImage,
    .clCreateProgramWithBuiltInKernels = clCreateProgramWithBuiltInKernels,
    .clCompileProgram = clCompileProgram,
    .clLinkProgram = clLinkProgram,
    .clUnloadPlatformCompiler = clUnloadPlatformCompiler,
    .clGetKernelArgInfo = clGetKernelArgInfo,
    .clEnqueueFillBuffer = clEnqueueFillBuffer,
    .clEnqueueFillImage = clEnqueueFillImage,
    .clEnqueueMigrateMemObjects = clEnqueueMigrateMemObjects,
    .clEnqueueMarkerWithWaitList = clEnqueueMarkerWithWaitList,
    .clEnqueueBarrierWithWaitList = clEnqueueBarrierWithWaitList,
    .clGetExtensionFunctionAddressForPlatform = clGetExtensionFunctionAddressForPlatform,
    .clCreateFromGLTexture = Absent(),
    .clGetDeviceIDsFromD3D11KHR = kWindowsOnly,
    .clCreateFromD3D11BufferKHR = kWindowsOnly,
    .clCreateFromD3D11Texture2DKHR = kWindowsOnly,
    .clCreateFromD3D11Texture3DKHR = kWindowsOnly,
    .clCreateFromDX9MediaSurfaceKHR = kWindowsOnly,
    .clEnqueueAcquireD3D11ObjectsKHR = kWindowsOnly,
    .clEnqueueReleaseD3D11ObjectsKHR = kWindowsOnly,
    .clGetDeviceIDsFromDX9MediaAdapterKHR = kWindowsOnly,
    .clEnqueueAcquireDX9MediaSurfacesKHR = kWindowsOnly,
    .clEnqueueReleaseDX9MediaSurfacesKHR = kWindowsOnly,
    .clCreateFromEGLImageKHR = Absent(),
    .clEnqueueAcquireEGLObjectsKHR = Absent(),
    .clEnqueueReleaseEGLObjectsKHR = Absent(),
    .clCreateEventFromEGLSyncKHR = Absent(),
    .clCreateCommandQueueWithProperties = clCreateCommandQueueWithProperties,
    .clCreatePipe = clCreatePipe,
    .clGetPipeInfo = clGetPipeInfo,
    .clSVMAlloc = clSVMAlloc,
    .clSVMFree = clSVMFree,
    .clEnqueueSVMFree = clEnqueueSVMFree,
    .clEnqueueSVMMemcpy = clEnqueueSVMMemcpy,
    .clEnqueueSVMMemFill = clEnqueueSVMMemFill,
    .clEnqueueSVMMap = clEnqueueSVMMap,
    .clEnqueueSVMUnmap = clEnqueueSVMUnmap,
    .clCreateSamplerWithProperties = clCreateSamplerWithProperties,
    .clSetKernelArgSVMPointer = clSetKernelArgSVMPointer,
    .clSetKernelExecInfo = clSetKernelExecInfo,
    .clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
    .clCloneKernel = clCloneKernel,
    .clCreateProgramWithIL = clCreateProgramWithIL,
    .clEnqueueSVMMigrateMem = clEnqueueSVMMigrateMem,
    .clGetDeviceAndHostTimer = clGetDeviceAndHostTimer,
    .clGetHostTimer = clGetHostTimer,
    .clGetKernelSubGroupInfo = clGetKernelSubGroupInfo,
    .clSetDefaultDeviceCommandQueue = clSetDefaultDeviceCommandQueue,
    .clSetProgramReleaseCallback = clSetProgramReleaseCallback,
    .clSetProgramSpecializationConstant = clSetProgramSpecializationConstant,
    .clCreateBufferWithProperties = clCreateBufferWithProperties,
    .clCreateImageWithProperties = clCreateImageWithProperties,
    .clSetContextDestructorCallback = clSetContextDestructorCallback,
};

/// The headers' own type may end with OpenCL 3.0, or go on.
struct Table {
  std::array<std::byte, offsetof(cl_icd_dispatch, clSetContextDestructorCallback) + sizeof(void*)> upTo30;
  decltype(&clGetKernelSuggestedLocalWorkSize) suggestLocalSize = clGetKernelSuggestedLocalWorkSize;
};

const Table kTable = [] {
  Table table{};
  std::memcpy(table.upTo30.data(), &kTable30, table.upTo30.size());
  return table;
}();

}  // namespace

const void* const kDispatchTable = &kTable;

}  // namespace lockstep

using namespace lockstep;

[[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  const std::string_view wanted = name != nullptr ? name : "";
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(clIcdGetPlatformIDsKHR);
  if (wanted == "clGetKernelSubGroupInfoKHR") return reinterpret_cast<void*>(clGetKernelSubGroupInfo);
  if (wanted == "clCreateProgramWithILKHR") return reinterpret_cast<void*>(clCreateProgramWithIL);
  if (wanted == "clGetSpirvTranslatorLOCKSTEP") return reinterpret_cast<void*>(translatorInWords);
  if (wanted == "clGetKernelSuggestedLocalWorkSizeKHR")
    return reinterpret_cast<void*>(clGetKernelSuggestedLocalWorkSize);
  if (wanted == "clGetReasonForNoGpuLOCKSTEP") return reinterpret_cast<void*>(reasonForNoGpu);
  return findTiFunction(wanted);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  return platform == Platform::instance().handle() ? clGetExtensionFunctionAddress(name) : nullptr;
}
