// Smooths the rows of an image on the DSP, with double-buffered DMA and linked plain C, and checks every pixel.
#include <ocl_util.h>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <memory>
#include <random>

#include "smoothing.dsp_h"
#include "tile.h"

namespace {

constexpr int kStrips = 12;
constexpr int kWidth = kStrips * TILE_WIDTH;
constexpr int kHeight = 1000;  // the last tile of each strip is a short one
constexpr int kInputPitch = kWidth + 2;
constexpr size_t kInputBytes = kInputPitch * kHeight;
constexpr size_t kOutputBytes = kWidth * kHeight;

using Image = std::unique_ptr<uint8_t[], void (*)(void*)>;

/// The DSP reaches this memory with no copy.
Image sharedImage(size_t bytes) {
  Image image(static_cast<uint8_t*>(__malloc_ddr(bytes)), __free_ddr);
  if (!image) throw cl::Error(CL_OUT_OF_HOST_MEMORY, "__malloc_ddr");
  return image;
}

int wrongPixels(const uint8_t* input, const uint8_t* output) {
  int count = 0;
  for (int y = 0; y < kHeight; ++y) {
    const uint8_t* row = input + y * kInputPitch;
    for (int x = 0; x < kWidth; ++x) count += output[y * kWidth + x] != (row[x] + 2 * row[x + 1] + row[x + 2] + 2) / 4;
  }
  return count;
}

}  // namespace

int main() try {
  const Image input = sharedImage(kInputBytes);
  const Image output = sharedImage(kOutputBytes);
  std::generate_n(input.get(), kInputBytes, std::mt19937(1));

  const cl::Context context(CL_DEVICE_TYPE_ACCELERATOR);
  const std::vector<cl::Device> devices{context.getInfo<CL_CONTEXT_DEVICES>().front()};
  const cl::CommandQueue queue(context, devices.front(), CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program(context, devices, cl::Program::Binaries{{smoothing_dsp_bin, sizeof smoothing_dsp_bin}});
  program.build(devices);

  const cl::Buffer inputBuffer(context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, kInputBytes, input.get());
  const cl::Buffer outputBuffer(context, CL_MEM_WRITE_ONLY | CL_MEM_USE_HOST_PTR, kOutputBytes, output.get());
  cl::KernelFunctor smooth = cl::Kernel(program, "smooth").bind(queue, cl::NDRange(kStrips), cl::NDRange(1));
  const cl::Event launch = smooth(inputBuffer, outputBuffer, kWidth, kHeight);
  launch.wait();
  ocl_event_times(launch, "smooth");

  void* result = queue.enqueueMapBuffer(outputBuffer, CL_TRUE, CL_MAP_READ, 0, kOutputBytes);
  const int wrong = wrongPixels(input.get(), static_cast<const uint8_t*>(result));
  queue.enqueueUnmapMemObject(outputBuffer, result);
  queue.finish();
  std::cout << wrong << " of " << kOutputBytes << " pixels are wrong\n";
  return wrong == 0 ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << error.what() << ": " << ocl_decode_error(error.err()) << '\n';
  return 1;
}
