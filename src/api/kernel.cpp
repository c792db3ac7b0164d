// Making kernels and setting their arguments.
#include "core/kernel.hpp"

#include <cstring>

#include "api/entry.hpp"
#include "core/version.hpp"

using namespace lockstep;

namespace {

/// One call's argument, which a refusal names.
class ArgumentSetter {
 public:
  ArgumentSetter(Kernel& kernel, cl_uint index) : kernel_(kernel), index_(index), arg_(kernel.argumentInfo(index)) {}

  void set(size_t size, const void* value) const {
    switch (arg_.kind) {
      case ArgKind::Value: return setValue(size, value);
      case ArgKind::GlobalPointer:
      case ArgKind::ConstantPointer: return setBuffer(size, value);
      case ArgKind::LocalPointer: return setLocal(size, value);
      case ArgKind::Image: return setImage(size, value);
      case ArgKind::Sampler: return setSampler(size, value);
    }
  }

  void setSvmPointer(const void* pointer) const {
    check(arg_.kind == ArgKind::GlobalPointer || arg_.kind == ArgKind::ConstantPointer, CL_INVALID_ARG_VALUE,
          "is no pointer to global or constant memory");
    kernel_.setSvmPointer(index_, pointer);
  }

 private:
  void check(bool condition, cl_int code, const auto&... reason) const {
    require(condition, code, "argument ", index_, " ('", arg_.name, "') of kernel '", kernel_.info().name, "' ",
            reason...);
  }

  void checkSize(size_t size, size_t expected) const {
    check(size == expected, CL_INVALID_ARG_SIZE, "takes ", expected, " bytes, not ", size);
  }

  /// Null if `value` is null or points to null.
  template <class T>
  T* objectAt(size_t size, const void* value) const {
    typename T::HandleType handle = nullptr;
    checkSize(size, sizeof handle);
    if (value != nullptr) std::memcpy(&handle, value, sizeof handle);
    if (handle == nullptr) return nullptr;
    T* object = tryUnwrap<T>(handle);
    check(object != nullptr, T::kInvalidCode, "is given a handle that is not valid for a ", arg_.typeName);
    check(&object->context() == &kernel_.context(), CL_INVALID_CONTEXT, "is given an object of another context");
    return object;
  }

  void setValue(size_t size, const void* value) const {
    if (size != arg_.size && size == sizeof(uint32_t) && value != nullptr && hasBoardWidth()) return widen(value);
    checkSize(size, arg_.size);
    check(value != nullptr, CL_INVALID_ARG_VALUE, "needs a value");
    kernel_.setValue(index_, value);
  }

  /// Whether its type has 32 bits on a C66x, and 64 here. Only the DSP's dialect has parameters of these types.
  bool hasBoardWidth() const { return arg_.typeName == "size_t" || arg_.typeName == "uintptr_t" || isSignedAddress(); }
  bool isSignedAddress() const { return arg_.typeName == "ptrdiff_t" || arg_.typeName == "intptr_t"; }

  void widen(const void* value) const {
    uint32_t narrow = 0;
    std::memcpy(&narrow, value, sizeof narrow);
    const int64_t wide = isSignedAddress() ? int64_t{static_cast<int32_t>(narrow)} : int64_t{narrow};
    setValue(sizeof wide, &wide);
  }

  void setBuffer(size_t size, const void* value) const {
    // The size means nothing without a value, and applications pass 0 as often as that of a cl_mem.
    kernel_.setMemory(index_, value != nullptr ? objectAt<Buffer>(size, value) : nullptr);
  }

  void setLocal(size_t size, const void* value) const {
    check(value == nullptr, CL_INVALID_ARG_VALUE, "is local memory, and takes no value");
    check(size != 0 || platformVersion() >= kOpenCl31, CL_INVALID_ARG_SIZE, "is local memory, and needs a size");
    kernel_.setLocalBytes(index_, size);
  }

  void setImage(size_t size, const void* value) const {
    auto* image = objectAt<Memory>(size, value);
    check(image != nullptr && image->type() == arg_.imageType, CL_INVALID_MEM_OBJECT, "needs an ", arg_.typeName);
    const auto forbids = [&](cl_mem_flags flag, cl_kernel_arg_access_qualifier access) {
      return (image->flags() & flag) != 0 && arg_.accessQualifier == access;
    };
    check(!forbids(CL_MEM_WRITE_ONLY, CL_KERNEL_ARG_ACCESS_READ_ONLY), CL_INVALID_ARG_VALUE,
          "is read, but the image is write-only");
    check(!forbids(CL_MEM_READ_ONLY, CL_KERNEL_ARG_ACCESS_WRITE_ONLY), CL_INVALID_ARG_VALUE,
          "is written, but the image is read-only");
    kernel_.setMemory(index_, image);
  }

  void setSampler(size_t size, const void* value) const {
    const auto* sampler = objectAt<Sampler>(size, value);
    check(sampler != nullptr, CL_INVALID_SAMPLER, "needs a sampler");
    kernel_.setSampler(index_, *sampler);
  }

  Kernel& kernel_;
  cl_uint index_;
  const ArgInfo& arg_;
};

/// Leaves out those that differ between the devices, as the standard says.
std::vector<Ref<Kernel>> createAllKernels(Program& program) {
  const Program::Attachment unchanging(program);
  const auto executable = program.anyExecutable();
  std::vector<Ref<Kernel>> kernels;
  for (const KernelInfo& info : executable->info().kernels) {
    try {
      kernels.push_back(make<Kernel>(program, info.name));
    } catch (const Error& error) {
      if (error.code() != CL_INVALID_KERNEL_DEFINITION) throw;
    }
  }
  return kernels;
}

void requireSvm(const Kernel& kernel, cl_device_svm_capabilities kind, const char* name) {
  const auto has = [&](const Ref<Device>& device) { return (device->description().svmCapabilities & kind) != 0; };
  require(std::ranges::any_of(kernel.context().devices(), has), CL_INVALID_OPERATION, "no device has ", name);
}

void setExecInfo(Kernel& kernel, cl_kernel_exec_info name, size_t size, const void* value) {
  require(value != nullptr || size == 0, CL_INVALID_VALUE, "there is a size but no value");
  if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
    requireSvm(kernel, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "shared virtual memory");
    require(size % sizeof(void*) == 0, CL_INVALID_VALUE, size, " bytes are no whole number of pointers");
    kernel.setUsesSvmPointers(size != 0);
  } else if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM) {
    require(size == sizeof(cl_bool), CL_INVALID_VALUE, "the value is a cl_bool, not ", size, " bytes");
    const bool uses = *static_cast<const cl_bool*>(value) != CL_FALSE;
    if (uses) requireSvm(kernel, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "fine-grained system SVM");
    kernel.setUsesSystemSvm(uses);
  } else {
    fail(CL_INVALID_VALUE, "unknown kernel execution setting ", name);
  }
}

}  // namespace

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  return api::create(program, status, [&] {
    Program& owner = unwrap<Program>(program);
    require(name != nullptr, CL_INVALID_VALUE, "the kernel's name is null");
    auto kernel = make<Kernel>(owner, name);
    kernel->expectLaunch();
    return kernel;
  });
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel* kernelsOut, cl_uint* countOut) {
  return api::call(program, [&] {
    const std::vector<Ref<Kernel>> kernels = createAllKernels(unwrap<Program>(program));
    if (kernelsOut != nullptr) {
      require(capacity >= kernels.size(), CL_INVALID_VALUE, "the program has ", kernels.size(),
              " kernels, but there is room for ", capacity);
      std::ranges::transform(kernels, kernelsOut, handOut<Kernel>);
    }
    if (countOut != nullptr) *countOut = kernels.size();
  });
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int* status) {
  return api::create(kernel, status, [&] { return make<Kernel>(unwrap<Kernel>(kernel)); });
}

cl_int clRetainKernel(cl_kernel kernel) {
  return api::retain<Kernel>(kernel);
}

cl_int clReleaseKernel(cl_kernel kernel) {
  return api::release<Kernel>(kernel);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return api::call(kernel, [&] { ArgumentSetter(unwrap<Kernel>(kernel), index).set(size, value); });
}

cl_int clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void* pointer) {
  return api::call(handle, [&] {
    Kernel& kernel = unwrap<Kernel>(handle);
    requireSvm(kernel, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "shared virtual memory");
    ArgumentSetter(kernel, index).setSvmPointer(pointer);
  });
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void* value) {
  return api::call(kernel, [&] { setExecInfo(unwrap<Kernel>(kernel), name, size, value); });
}
