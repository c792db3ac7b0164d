// What CL_PROGRAM_BINARIES returns. It names no CPU and holds no machine code, so applications may keep it for ever.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/kernel_info.hpp"

namespace lockstep {

/// The values are those of CL_PROGRAM_BINARY_TYPE_*.
enum class BinaryType : uint8_t { CompiledObject = 1, Library = 2, Executable = 4 };

struct ProgramBinary {
  BinaryType type = BinaryType::Executable;
  bool optimize = true;   ///< false under -cl-opt-disable; every other option has left its mark in the bitcode
  bool needsDsp = false;  ///< no other device may take it
  ProgramInfo info;       ///< empty unless this is an executable
  std::string bitcode;    ///< spir64, unoptimized, without the built-ins
};

std::string writeProgramBinary(const ProgramBinary& program);

/// Nothing if `bytes` are foreign, damaged, or from a later release.
std::optional<ProgramBinary> readProgramBinary(std::string_view bytes);

}  // namespace lockstep
