// Khronos's llvm-spirv is no part of an install, and what the devices can report depends on the one that is found.
#pragma once

#include <string>

namespace lockstep {

struct SpirvTranslator {
  static constexpr unsigned kNewestMinorVersion = 4;

  bool isFound() const { return !path.empty(); }
  /// OpenCL 3.1 requires SPIR-V 1.0 to 1.4.
  bool servesOpenCl31() const { return isFound() && minorVersion == kNewestMinorVersion; }

  std::string path;           ///< absolute
  std::string identity;       ///< changes whenever the program is replaced
  unsigned minorVersion = 0;  ///< of the newest SPIR-V 1.x that it translates in full
  std::string shortfall;      ///< what is missing for OpenCL 3.1, in words; empty if nothing is
};

/// Looks at the first call, and starts no process: the program's release is the number that ends its name.
const SpirvTranslator& spirvTranslator();

}  // namespace lockstep
