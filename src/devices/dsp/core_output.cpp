#include "devices/dsp/core_output.hpp"

#include <algorithm>

#include "core/host_memory.hpp"
#include "core/options.hpp"
#include "core/printf_output.hpp"

namespace lockstep {

CoreOutput::CoreOutput(uint32_t core)
    : prefix_(tiOptions().printfCoreId ? "[core " + std::to_string(core) + "] " : "") {}

Address CoreOutput::buffer() {
  if (!buffer_) {
    buffer_ = hostMemory().allocate(kPrintfBufferBytes);
    std::ranges::copy(emptyPrintfBuffer(), words());
  }
  return buffer_->address();
}

void CoreOutput::flush(std::span<const std::string> strings) {
  if (!buffer_) return;
  const std::span<const uint64_t> all(words(), kPrintfBufferWords);
  if (!hasPrintfRecords(all)) return;
  const std::string text = formatPrintfBuffer(all, strings, prefix_);
  std::ranges::copy(emptyPrintfBuffer(), words());
  printKernelOutput(text);
}

void CoreOutput::print(const std::string& message) const {
  printKernelOutput(prefix_ + message);
}

}  // namespace lockstep
