// What the runtime asks of `lockstep-compiler serve`, whose standard input is one end of a socket pair.
// Each frame sent is a serialized Request, and is answered by one frame with that request's serialized Reply.
// The compiler exits as soon as the other end is closed, even in the middle of a request.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "protocol/hash.hpp"
#include "protocol/variant.hpp"

namespace lockstep {

/// The OpenCL C that a device accepts, and the limits that a program must keep.
struct DeviceDialect {
  std::vector<std::string> extensions;  ///< such as cl_khr_fp64
  std::vector<std::string> features;    ///< such as __opencl_c_images
  uint64_t maxLocalBytes = 0;
  uint64_t maxPrivateBytes = 0;  ///< per work-item
  uint64_t maxGlobalVariableBytes = 0;
  bool inlinePtx = false;
  bool tiDsp = false;                   ///< TI's extensions to the language, the DSP's services, and linked C
  std::vector<uint32_t> subGroupSizes;  ///< those that a kernel may require
  uint32_t openClVersion = 300;         ///< the device's, as __OPENCL_VERSION__ has it
};

struct EmbeddedHeader {
  std::string name;
  std::string text;
};

/// A path at which the compiler looked for a header or an object.
struct IncludedFile {
  std::string path;  ///< as it was opened: a relative one starts at the request's working directory
  Hash hash;         ///< of the contents; zero if there was no such file, since one that appears would be taken
};

struct ProgramReply {
  std::string binary;  ///< see program_binary.hpp; empty on failure
  std::string log;
  std::vector<IncludedFile> includedFiles;
  bool cacheable = true;  ///< false if the result depends on the time, as with __DATE__
};

enum class SourceLanguage : uint8_t {
  OpenClC,
  PlainC,  ///< for the DSP only; always gives a compiled object
  Spirv,   ///< the source is a module's bytes
};

struct SpecConstant {
  uint32_t id = 0;
  uint32_t size = 0;
  uint64_t value = 0;
};

struct CompileRequest {
  using Reply = ProgramReply;
  std::string source;
  std::string options;
  std::vector<EmbeddedHeader> headers;
  std::string workingDirectory;
  DeviceDialect dialect;
  bool link = true;  ///< true for clBuildProgram's executable, false for clCompileProgram's object
  SourceLanguage language = SourceLanguage::OpenClC;
  std::string sourceName = "<source>";  ///< for messages and __FILE__
  bool keepLines = false;  ///< line tables and the sources' text, for reports; a link keeps what its objects have
  std::vector<SpecConstant> specConstants;
  std::string translator;  ///< the path of llvm-spirv
};

struct SpirvCheckReply {
  bool isValid = false;
  std::vector<SpecConstant> specConstants;
  std::string log;
};

struct SpirvCheckRequest {
  using Reply = SpirvCheckReply;
  std::string module;
};

struct LinkRequest {
  using Reply = ProgramReply;
  std::vector<std::string> binaries;  ///< compiled objects and libraries
  std::string options;                ///< -create-library asks for a library in place of an executable
  DeviceDialect dialect;
};

/// Both fields empty: the host's processor.
struct CpuTarget {
  std::string name;      ///< LLVM's name. With `features` given it only tunes, and may be unknown
  std::string features;  ///< such as "+avx2,+fma"; if empty, those of the named processor, or else of the host
  auto operator<=>(const CpuTarget&) const = default;
};

struct CpuVariantReply {
  std::string sharedObject;  ///< exports cpuEntryName(kernel); empty on failure
  VariantTraits traits;
  std::string log;
};

struct CpuVariantRequest {
  using Reply = CpuVariantReply;
  std::string binary;  ///< an executable
  std::string kernel;
  CodeSpec spec;
  CpuTarget cpu;
  std::string sourceFolder;  ///< where to put the sources of a program built with -g, for debuggers; may be empty
};

struct GpuTarget {
  /// Such as "sm_90". For one that the compiler does not know, it takes the newest before it that it does.
  std::string architecture;
  uint32_t maxPtxVersion = 0;  ///< the highest that the driver takes, as 84 for PTX 8.4; 0 asks for an early one
  auto operator<=>(const GpuTarget&) const = default;
};

struct GpuVariantReply {
  std::string ptx;  ///< has the entry gpuEntryName(kernel); empty on failure
  VariantTraits traits;
  std::string log;
};

struct GpuVariantRequest {
  using Reply = GpuVariantReply;
  std::string binary;  ///< an executable
  std::string kernel;
  CodeSpec spec;
  GpuTarget gpu;
};

using Request = std::variant<CompileRequest, LinkRequest, CpuVariantRequest, GpuVariantRequest, SpirvCheckRequest>;

}  // namespace lockstep
