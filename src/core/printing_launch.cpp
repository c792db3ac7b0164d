#include "core/printing_launch.hpp"

#include "core/printf_output.hpp"

namespace lockstep {

void runAndPrint(Stream& stream, LaunchHeader& header, std::span<const std::string> formats,
                 const std::function<void()>& run) {
  const std::unique_ptr<Allocation> buffer = stream.device().memory().allocate(kPrintfBufferBytes);
  const Pitched onDevice{.address = buffer->address(), .isOnDevice = true};
  std::vector<uint64_t> words = emptyPrintfBuffer();
  const auto onHost = [&] { return Pitched{reinterpret_cast<Address>(words.data())}; };
  const auto size = [&] { return Extent{words.size() * sizeof(uint64_t), 1, 1}; };

  stream.copy(onDevice, onHost(), size());
  header.printfBuffer = reinterpret_cast<uintptr_t>(onDevice.address);
  run();
  stream.copy(onHost(), onDevice, size());
  words.resize(usedPrintfWords(words));
  stream.copy(onHost(), onDevice, size());

  printKernelOutput(formatPrintfBuffer(words, formats));
}

}  // namespace lockstep
