// The host's side of printf: kernels of every device append typed records to a buffer, and this turns them into text.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace lockstep {

/// The answer to CL_DEVICE_PRINTF_BUFFER_SIZE.
inline constexpr size_t kPrintfBufferBytes = size_t{16} << 20;
inline constexpr size_t kPrintfBufferWords = kPrintfBufferBytes / sizeof(uint64_t);

/// Makes `buffer` an empty printf buffer, by writing its first two words. The rest may stay uninitialized.
void resetPrintfBuffer(std::span<uint64_t> buffer);

/// The text of the records in `buffer`, in order. Calls that did not fit are left out whole.
/// `strings` is ProgramInfo::printfFormats.
std::string formatPrintfBuffer(std::span<const uint64_t> buffer, std::span<const std::string> strings);

}  // namespace lockstep
