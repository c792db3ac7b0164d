// The host's side of printf: kernels of every device append typed records to a buffer, and this turns them into text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// The answer to CL_DEVICE_PRINTF_BUFFER_SIZE.
inline constexpr size_t kPrintfBufferBytes = size_t{16} << 20;
inline constexpr size_t kPrintfBufferWords = kPrintfBufferBytes / sizeof(uint64_t);

/// The first words of an empty printf buffer. The rest may stay uninitialized.
std::vector<uint64_t> emptyPrintfBuffer();

/// How much of a buffer that starts with these words is in use.
size_t usedPrintfWords(std::span<const uint64_t> start);

bool hasPrintfRecords(std::span<const uint64_t> start);

/// The text of the records in `buffer`, in order. Calls that did not fit are left out whole.
/// `strings` is ProgramInfo::printfFormats. `prefix` goes before each record.
std::string formatPrintfBuffer(std::span<const uint64_t> buffer, std::span<const std::string> strings,
                               std::string_view prefix = {});

/// Writes to stdout, in one piece and at once.
void printKernelOutput(std::string_view text);

}  // namespace lockstep
