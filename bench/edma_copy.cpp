// Times large EdmaMgr copies on the DSP device, beside memcpy of the same bytes on as many threads.
#include <sched.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <thread>

#include "device.hpp"

namespace {

constexpr int kShareBytes = 32 << 20;  ///< what each core copies at a time: more than its caches hold
constexpr int kRepeats = 4;            ///< in one sample, so that starting the threads does not count

constexpr const char* kSource = R"(
#include "dsp_edmamgr.h"
kernel void copy(global char* from, global char* to, int span, int lineBytes, int lines, int fromPitch, int toPitch,
                 int repeats) {
  void* source = (void*)(from + get_group_id(0) * span);
  void* target = (void*)(to + get_group_id(0) * span);
  EdmaMgr_Handle channel = EdmaMgr_alloc(1);
  for (int i = 0; i < repeats; ++i) {
    if (lines == 1) EdmaMgr_copy1D1D(channel, source, target, lineBytes);
    else if (toPitch == lineBytes) EdmaMgr_copy2D1D(channel, source, target, lineBytes, lines, fromPitch);
    else if (fromPitch == lineBytes) EdmaMgr_copy1D2D(channel, source, target, lineBytes, lines, toPitch);
    else EdmaMgr_copy2D2DSep(channel, source, target, lineBytes, lines, fromPitch, toPitch);
    EdmaMgr_wait(channel);
  }
  EdmaMgr_free(channel);
})";

struct Shape {
  const char* name;
  int lineBytes;
  int fromPitch;
  int toPitch;

  int lines() const { return kShareBytes / lineBytes; }
};

constexpr Shape kShapes[] = {{"1D1D", kShareBytes, kShareBytes, kShareBytes},
                             {"2D1D, lines of 4 KiB", 4096, 4352, 4096},
                             {"1D2D, lines of 4 KiB", 4096, 4096, 4352},
                             {"2D2DSep, lines of 16 KiB", 16384, 16640, 17408},
                             {"2D2DSep, lines of 1 KiB", 1024, 1088, 1152}};
constexpr int kSpan = kShareBytes + kShareBytes / 8;  ///< the distance between two cores' shares

/// Holds the memory of both kinds of copy, so that they meet the same pages.
class Copies {
 public:
  Copies(const cl::Device& device, size_t cores) : cores_(cores), context_(device), queue_(context_, device) {
    cl::Program program(context_, kSource);
    program.build();
    kernel_ = cl::Kernel(program, "copy");
    std::iota(from_.begin(), from_.end(), uint32_t{1});
  }

  void withEdma(const Shape& shape) {
    cl::KernelFunctor<cl::Buffer, cl::Buffer, int, int, int, int, int, int> copy(kernel_);
    copy(cl::EnqueueArgs(queue_, cores_, 1), fromBuffer_, toBuffer_, kSpan, shape.lineBytes, shape.lines(),
         shape.fromPitch, shape.toPitch, kRepeats)
        .wait();
  }

  void withMemcpy(const Shape& shape) {
    std::vector<std::jthread> threads;
    threads.reserve(cores_);
    for (size_t core = 0; core < cores_; ++core) {
      threads.emplace_back([&, core] {
        const char* from = reinterpret_cast<const char*>(from_.data()) + core * kSpan;
        char* to = reinterpret_cast<char*>(to_.data()) + core * kSpan;
        for (int repeat = 0; repeat < kRepeats; ++repeat) {
          for (int line = 0; line < shape.lines(); ++line) {
            std::memcpy(to + line * shape.toPitch, from + line * shape.fromPitch, shape.lineBytes);
          }
        }
      });
    }
  }

  bool agree(const Shape& shape) {
    std::ranges::fill(to_, 0);
    withMemcpy(shape);
    const std::vector<uint32_t> expected = to_;
    std::ranges::fill(to_, 0);
    withEdma(shape);
    return to_ == expected;
  }

 private:
  size_t cores_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  std::vector<uint32_t> from_ = std::vector<uint32_t>(cores_ * kSpan / sizeof(uint32_t));
  std::vector<uint32_t> to_ = from_;
  cl::Buffer fromBuffer_{context_, CL_MEM_USE_HOST_PTR, cores_ * kSpan, from_.data()};
  cl::Buffer toBuffer_{context_, CL_MEM_USE_HOST_PTR, cores_ * kSpan, to_.data()};
};

size_t usableProcessors() {
  cpu_set_t set;
  sched_getaffinity(0, sizeof set, &set);
  return CPU_COUNT(&set);
}

}  // namespace

int main() try {
  const cl::Device device = cl::Context(CL_DEVICE_TYPE_ACCELERATOR).getInfo<CL_CONTEXT_DEVICES>().front();
  const size_t cores = std::min<size_t>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), usableProcessors());
  Copies copies(device, cores);
  const auto gigabytesPerSecond = [&](auto&& copy) {
    return 1e-9 * kShareBytes * kRepeats * static_cast<double>(cores) / medianOf([&] { return seconds(copy); }, 0.2, 5);
  };
  std::printf("%zu cores, %d MiB each; GB/s\n%-26s %8s %8s %6s\n", cores, kShareBytes >> 20, "", "EdmaMgr", "memcpy",
              "share");
  for (const Shape& shape : kShapes) {
    if (!copies.agree(shape)) throw std::runtime_error(std::string(shape.name) + " copied the wrong bytes");
    const double edma = gigabytesPerSecond([&] { copies.withEdma(shape); });
    const double plain = gigabytesPerSecond([&] { copies.withMemcpy(shape); });
    std::printf("%-26s %8.1f %8.1f %5.0f%%\n", shape.name, edma, plain, 100 * edma / plain);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "edma_copy, which needs `lockstep run --device dsp`, failed: %s\n", error.what());
  return 1;
}
