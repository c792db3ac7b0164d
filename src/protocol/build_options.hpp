#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// For the DSP, an option that ends in one of these names a file to link.
inline constexpr auto kLinkInputSuffixes =
    std::to_array<std::string_view>({".obj", ".o", ".lib", ".a", ".ae66", ".a66"});

/// Which options are meant. clBuildProgram takes those of Compile.
enum class BuildStep : uint8_t { Compile, Link };

struct BuildOptions {
  /// The options that Clang acts on, in its spelling and their order, with each value joined to its option.
  std::vector<std::string> frontendArguments;
  unsigned languageVersion = 120;  ///< as __OPENCL_C_VERSION__ has it
  unsigned cxxVersion = 0;         ///< as __OPENCL_CPP_VERSION__ has it; 0 for OpenCL C
  bool optimize = true;
  bool exactDivideAndSqrt = false;
  unsigned maxRegisters = 0;  ///< for each thread of a GPU; 0 for no limit
  bool debugInfo = false;
  bool kernelArgInfo = false;
  bool createLibrary = false;
  std::vector<std::string> linkInputs;  ///< paths of objects and libraries, on the DSP
};

/// Its message names the option, and is meant for the build log.
struct InvalidOption : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Splits at white space outside quotes, and drops the quotes. A backslash escapes a quote or a space. Single quotes
/// count only at the start of a word or of an option's value, so that `-DLETTER='a'` defines a character.
/// Throws InvalidOption if a quote is left open.
std::vector<std::string> splitOptions(std::string_view text);

/// With `tiDsp`, the options that TI's runtime hands to its compiler count too. Throws InvalidOption.
BuildOptions parseBuildOptions(std::string_view text, BuildStep step, bool tiDsp = false);

}  // namespace lockstep
