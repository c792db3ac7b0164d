// EdmaMgr's functions describe their transfers to the core's Edma, once these are found to fit the hardware's fields.
#include <bit>

#include "devices/dsp/misuse.hpp"
#include "devices/dsp/service_table.hpp"
#include "protocol/ti/dsp_c.h"
#include "protocol/ti/dsp_edmamgr.h"

namespace lockstep {
namespace {

constexpr int32_t kMaxCount = UINT16_MAX;

Edma::Handle numberOf(EdmaMgr_Handle handle) {
  return reinterpret_cast<Edma::Handle>(handle);
}

/// Only a plain 1D1D copy is cut into lines by the library, and so may have any length.
Transfer block(void* source, void* target, int32_t bytes) {
  return {static_cast<Address>(source), static_cast<Address>(target), bytes};
}

Transfer widePitched(void* source, void* target, int32_t bytes, int32_t lines, int32_t sourcePitch,
                     int32_t targetPitch) {
  require(bytes <= kMaxCount, kMisuse, "the line length ", bytes, " is past the hardware's ", kMaxCount);
  require(lines <= kMaxCount, kMisuse, "the line count ", lines, " is past the hardware's ", kMaxCount);
  return {static_cast<Address>(source), static_cast<Address>(target), bytes, lines, sourcePitch, targetPitch};
}

/// A single line has no use for its pitch.
int32_t narrow(int32_t pitch, int32_t lines) {
  require(lines <= 1 || (pitch >= INT16_MIN && pitch <= INT16_MAX), kMisuse, "the pitch ", pitch,
          " is past the hardware's ", INT16_MIN, " to ", INT16_MAX);
  return pitch;
}

Transfer line(void* source, void* target, int32_t bytes) {
  return widePitched(source, target, bytes, 1, 0, 0);
}

Transfer wideScatter(void* source, void* target, int32_t bytes, int32_t lines, int32_t pitch) {
  return widePitched(source, target, bytes, lines, bytes, pitch);
}

Transfer wideGather(void* source, void* target, int32_t bytes, int32_t lines, int32_t pitch) {
  return widePitched(source, target, bytes, lines, pitch, bytes);
}

Transfer scatter(void* source, void* target, int32_t bytes, int32_t lines, int32_t pitch) {
  return wideScatter(source, target, bytes, lines, narrow(pitch, lines));
}

Transfer gather(void* source, void* target, int32_t bytes, int32_t lines, int32_t pitch) {
  return wideGather(source, target, bytes, lines, narrow(pitch, lines));
}

Transfer twoPitches(void* source, void* target, int32_t bytes, int32_t lines, int32_t sourcePitch,
                    int32_t targetPitch) {
  return widePitched(source, target, bytes, lines, narrow(sourcePitch, lines), narrow(targetPitch, lines));
}

Transfer onePitch(void* source, void* target, int32_t bytes, int32_t lines, int32_t pitch) {
  return twoPitches(source, target, bytes, lines, pitch, pitch);
}

void requireArrays(const auto*... arrays) {
  require(((arrays != nullptr) && ...), kMisuse, "one of the chain's arrays is null");
}

/// The two forms of a shape: one transfer, and a chain with an array for each argument.
template <auto Shape, class = decltype(Shape)>
struct Copy;

template <auto Shape, class... Arguments>
struct Copy<Shape, Transfer (*)(Arguments...)> {
  static int32_t single(RunningKernel& kernel, EdmaMgr_Handle handle, Arguments... arguments) {
    return linked(kernel, handle, &arguments..., 1);
  }
  static int32_t linked(RunningKernel& kernel, EdmaMgr_Handle handle, const Arguments*... arrays, int32_t count) {
    requireArrays(arrays...);
    kernel.core().edma.start(numberOf(handle), count, [&](int32_t k) { return Shape(arrays[k]...); });
    return EdmaMgr_SUCCESS;
  }
};

int32_t copyLinkedFast(RunningKernel& kernel, EdmaMgr_Handle handle, void** sources, void** targets, int32_t count) {
  requireArrays(sources, targets);
  kernel.core().edma.repeat(numberOf(handle), count, sources, targets);
  return EdmaMgr_SUCCESS;
}

int32_t copyFast(RunningKernel& kernel, EdmaMgr_Handle handle, void* source, void* target) {
  return copyLinkedFast(kernel, handle, &source, &target, 1);
}

template <Edma::Lifetime Lifetime>
EdmaMgr_Handle allocate(RunningKernel& kernel, int32_t maxLinks) {
  return std::bit_cast<EdmaMgr_Handle>(kernel.core().edma.allocate(maxLinks, Lifetime));
}

/// A null handle does no harm on a board.
int32_t release(RunningKernel& kernel, EdmaMgr_Handle handle) {
  if (handle == nullptr) return EdmaMgr_ERROR_INVHANDLE;
  kernel.core().edma.free(numberOf(handle));
  return EdmaMgr_SUCCESS;
}

void wait(RunningKernel& kernel, EdmaMgr_Handle handle) {
  kernel.core().edma.wait(numberOf(handle));
}

void copyUnmanaged(RunningKernel& kernel, void* target, const void* source, uint32_t bytes, uint32_t lines,
                   int32_t targetPitch, int32_t sourcePitch) {
  kernel.core().edma.startUnmanaged({static_cast<const std::byte*>(source), static_cast<Address>(target),
                                     static_cast<int32_t>(bytes), static_cast<int32_t>(lines), sourcePitch,
                                     targetPitch});
}

}  // namespace

std::span<const Service> edmaServices() {
  static const std::array table{
      SERVICE(__ocl_EdmaMgr_alloc_intrakernel, allocate<Edma::Lifetime::Kernel>),
      SERVICE(__ocl_EdmaMgr_alloc_crosskernel, allocate<Edma::Lifetime::Lasting>),
      SERVICE(__ocl_EdmaMgr_free, release),
      SERVICE(__ocl_EdmaMgr_wait, wait),
      SERVICE(__ocl_EdmaMgr_copy1D1D, Copy<block>::single),
      SERVICE(__ocl_EdmaMgr_copy1D2D, Copy<scatter>::single),
      SERVICE(__ocl_EdmaMgr_copy2D1D, Copy<gather>::single),
      SERVICE(__ocl_EdmaMgr_copy2D2D, Copy<onePitch>::single),
      SERVICE(__ocl_EdmaMgr_copy2D2DSep, Copy<twoPitches>::single),
      SERVICE(__ocl_EdmaMgr_copy1D2DLarge, Copy<wideScatter>::single),
      SERVICE(__ocl_EdmaMgr_copy2D1DLarge, Copy<wideGather>::single),
      SERVICE(__ocl_EdmaMgr_copy1D1DLinked, Copy<line>::linked),
      SERVICE(__ocl_EdmaMgr_copy1D2DLinked, Copy<scatter>::linked),
      SERVICE(__ocl_EdmaMgr_copy2D1DLinked, Copy<gather>::linked),
      SERVICE(__ocl_EdmaMgr_copy2D2DLinked, Copy<onePitch>::linked),
      SERVICE(__ocl_EdmaMgr_copy2D2DSepLinked, Copy<twoPitches>::linked),
      SERVICE(__ocl_EdmaMgr_copyFast, copyFast),
      SERVICE(__ocl_EdmaMgr_copyLinkedFast, copyLinkedFast),
      SERVICE(__kernel_copy, copyUnmanaged),
  };
  return table;
}

}  // namespace lockstep
