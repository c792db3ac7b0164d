// A part of ocl_util.h. On a board's 32-bit host, size_t is cl_uint, and programs pass arrays of one for the other.
// These overloads widen such arrays. They are templates, so that a call with only null arrays is not ambiguous.
#ifndef LOCKSTEP_CL_32BIT_SIZES_HPP
#define LOCKSTEP_CL_32BIT_SIZES_HPP

#include <CL/cl.h>

#include <type_traits>
#include <vector>

namespace lockstep {

template <typename Size, typename Result>
using IfNarrow = typename std::enable_if<std::is_same<Size, cl_uint>::value, Result>::type;

/// A null array stays null.
class WideSizes {
 public:
  WideSizes(const cl_uint* sizes, cl_uint count) : sizes_(sizes, sizes == nullptr ? sizes : sizes + count) {}
  const std::size_t* data() const { return sizes_.empty() ? nullptr : sizes_.data(); }

 private:
  std::vector<std::size_t> sizes_;
};

}  // namespace lockstep

template <typename Size>
lockstep::IfNarrow<Size, cl_program> clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                                               const Size* lengths, cl_int* error) {
  return clCreateProgramWithSource(context, count, strings, lockstep::WideSizes(lengths, count).data(), error);
}

template <typename Size>
lockstep::IfNarrow<Size, cl_program> clCreateProgramWithBinary(cl_context context, cl_uint count,
                                                               const cl_device_id* devices, const Size* lengths,
                                                               const unsigned char** binaries, cl_int* statuses,
                                                               cl_int* error) {
  return clCreateProgramWithBinary(context, count, devices, lockstep::WideSizes(lengths, count).data(), binaries,
                                   statuses, error);
}

template <typename Size>
lockstep::IfNarrow<Size, cl_int> clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                                        const cl_uint* offset, const Size* global, const cl_uint* local,
                                                        cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  if (dimensions > 3) return CL_INVALID_WORK_DIMENSION;
  return clEnqueueNDRangeKernel(queue, kernel, dimensions, lockstep::WideSizes(offset, dimensions).data(),
                                lockstep::WideSizes(global, dimensions).data(),
                                lockstep::WideSizes(local, dimensions).data(), waitCount, waitList, event);
}

#endif
