// What a call to printf leaves in the printf buffer, which is an array of 64-bit words:
//
//   buffer   = capacity, reserved, record...   both count the words after these two
//   record   = header, argument...             a header of zero ends the records early
//   argument = tag, element...                 one word for each element
//
// src/builtins/printf.cl reserves the records.
#pragma once

#include <cstdint>

namespace lockstep {

enum class PrintfKind : uint8_t {
  Integer,  ///< elements are zero-extended
  Float,    ///< elements are doubles
  Pointer,  ///< two elements: the address, and the index of the literal it points to
};

/// Stands in for the index of a string that is no literal.
inline constexpr uint32_t kUnknownPrintfString = UINT32_MAX;

struct PrintfRecordHeader {
  uint32_t words;   ///< of the record, header included
  uint32_t format;  ///< an index into ProgramInfo::printfFormats
};

struct PrintfTag {
  PrintfKind kind;
  uint8_t elementBits;  ///< as the argument was passed
  uint16_t elements;
  uint32_t unused = 0;
};

}  // namespace lockstep
