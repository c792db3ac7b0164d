// A part of CL/cl.hpp: the classes whose 1.x interface opencl.hpp dropped.
#ifndef LOCKSTEP_CL_1X_CLASSES_HPP
#define LOCKSTEP_CL_1X_CLASSES_HPP

#include <algorithm>

namespace cl {

class KernelFunctor;

class Kernel : public BasicKernel {
 public:
  using BasicKernel::BasicKernel;
  using BasicKernel::operator=;
  Kernel() = default;
  Kernel(const BasicKernel& kernel) : BasicKernel(kernel) {}

  KernelFunctor bind(const CommandQueue& queue, const NDRange& offset, const NDRange& global,
                     const NDRange& local) const;
  KernelFunctor bind(const CommandQueue& queue, const NDRange& global, const NDRange& local) const;
};

/// A kernel with its queue and ranges. A call sets the arguments and enqueues it.
class KernelFunctor {
 public:
  KernelFunctor() = default;
  KernelFunctor(const Kernel& kernel, const CommandQueue& queue, const NDRange& offset, const NDRange& global,
                const NDRange& local)
      : kernel_(kernel), queue_(queue), offset_(offset), global_(global), local_(local) {}

  /// A pointer to a vector of events to wait for may follow the kernel's arguments.
  template <typename... Arguments>
  Event operator()(const Arguments&... arguments) {
    return launch(0, arguments...);
  }

  /// That of the last call.
  cl_int getError() const { return error_; }

 private:
  template <typename First, typename... Rest>
  Event launch(cl_uint index, const First& first, const Rest&... rest) {
    error_ = kernel_.setArg(index, first);
    return error_ == CL_SUCCESS ? launch(index + 1, rest...) : Event();
  }

  Event launch(cl_uint, const vector<Event>* waitList = nullptr) {
    Event event;
    error_ = queue_.enqueueNDRangeKernel(kernel_, offset_, global_, local_, waitList, &event);
    return event;
  }

  Event launch(cl_uint index, vector<Event>* waitList) {
    return launch(index, static_cast<const vector<Event>*>(waitList));
  }

  Kernel kernel_;
  CommandQueue queue_;
  NDRange offset_;
  NDRange global_;
  NDRange local_;
  cl_int error_ = CL_SUCCESS;
};

inline KernelFunctor Kernel::bind(const CommandQueue& queue, const NDRange& offset, const NDRange& global,
                                  const NDRange& local) const {
  return KernelFunctor(*this, queue, offset, global, local);
}

inline KernelFunctor Kernel::bind(const CommandQueue& queue, const NDRange& global, const NDRange& local) const {
  return bind(queue, NullRange, global, local);
}

class Program : public BasicProgram {
 public:
  using BasicProgram::BasicProgram;
  using BasicProgram::operator=;
  Program() = default;
  Program(const BasicProgram& program) : BasicProgram(program) {}

  template <typename T>
  cl_int getInfo(cl_program_info name, T* value) const {
    return BasicProgram::getInfo(name, value);
  }

  /// Fills the arrays that the caller has put in `binaries`, one for each device.
  cl_int getInfo(cl_program_info name, vector<char*>* binaries) const {
    const cl_int status = clGetProgramInfo(get(), name, binaries->size() * sizeof(char*), binaries->data(), nullptr);
    return detail::errHandler(status, "clGetProgramInfo");
  }

  template <cl_program_info Name, typename std::enable_if<Name != CL_PROGRAM_BINARIES, int>::type = 0>
  typename detail::param_traits<detail::cl_program_info, Name>::param_type getInfo(cl_int* error = nullptr) const {
    return BasicProgram::getInfo<Name>(error);
  }

  /// Each binary is the caller's to delete[], and is null if its device has none.
  template <cl_program_info Name, typename std::enable_if<Name == CL_PROGRAM_BINARIES, int>::type = 0>
  vector<char*> getInfo(cl_int* error = nullptr) const {
    vector<char*> copies;
    for (const vector<unsigned char>& binary : BasicProgram::getInfo<Name>(error)) {
      copies.push_back(binary.empty() ? nullptr : new char[binary.size()]);
      std::copy(binary.begin(), binary.end(), copies.back());
    }
    return copies;
  }

  cl_int createKernels(vector<Kernel>* kernels) {
    vector<BasicKernel> created;
    const cl_int status = BasicProgram::createKernels(&created);
    if (status == CL_SUCCESS && kernels != nullptr) kernels->assign(created.begin(), created.end());
    return status;
  }
};

/// A template, so that a braced list of programs goes to opencl.hpp's function.
template <typename Allocator>
Program linkProgram(const vector<Program, Allocator>& inputs, const char* options = nullptr,
                    void(CL_CALLBACK* notify)(cl_program, void*) = nullptr, void* data = nullptr,
                    cl_int* error = nullptr) {
  return linkProgram(vector<BasicProgram>(inputs.begin(), inputs.end()), options, notify, data, error);
}

}  // namespace cl

#endif
