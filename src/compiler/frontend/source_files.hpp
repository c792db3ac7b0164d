#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <string>
#include <vector>

#include "protocol/messages.hpp"

namespace lockstep {

/// Whether a pointer without an address space is generic under OpenCL C 1.x too, as TI's casts need it to be.
bool hasGenericPointersAlways(const DeviceDialect& dialect);

/// The files that one compilation sees: OpenCL C's own headers and the request's, in front of the disk.
struct SourceFiles {
  /// Notes in `consulted` each path that is looked up on disk. Both arguments must outlive the object.
  SourceFiles(const CompileRequest& request, std::vector<IncludedFile>& consulted);

  static constexpr const char* kEmbeddedHeaders = "/<headers>";
  static constexpr const char* kOpenClHeaders = "/<lockstep>";
  /// Defines the device's macros and the types of OpenCL C.
  static constexpr const char* kPrelude = "/<lockstep>/prelude.h";
  /// Declares every built-in function.
  static constexpr const char* kDeclarations = "/<lockstep>/declarations.h";
  /// Makes the version 3.1. It follows Clang's headers, which compare the version with 3.0 for equality.
  static constexpr const char* kVersion31 = "/<lockstep>/version-3.1.h";
  /// The headers of TI's dialect, if the device has it.
  static constexpr const char* kTiHeaders = "/<ti>";

  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem;
};

}  // namespace lockstep
