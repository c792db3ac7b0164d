#include "compiler/frontend/clang_arguments.hpp"

#include "compiler/frontend/source_files.hpp"

namespace lockstep {
namespace {

std::string enabledExtensions(const DeviceDialect& dialect) {
  std::string option = "-cl-ext=-all";
  for (const std::string& extension : dialect.extensions) option += ",+" + extension;
  for (const std::string& feature : dialect.features) option += ",+" + feature;
  return dialect.tiDsp ? option + ",+__cl_clang_variadic_functions" : option;
}

/// Clang 22 does not know it. It is 3.0 with extensions that the device declares anyway.
constexpr unsigned kOpenClC31 = 310;

std::vector<std::string> languageArguments(const BuildOptions& options, const DeviceDialect& dialect) {
  if (options.cxxVersion != 0) {
    // Destructors are then registered in the form that gatherConstructors takes.
    return {"-xclcpp", options.cxxVersion == 100 ? "-cl-std=CLC++1.0" : "-cl-std=CLC++2021", "-fno-rtti",
            "-fno-use-cxa-atexit", "-fno-threadsafe-statics"};
  }
  // TI's headers need OpenCL C 1.2, which takes all that earlier versions do.
  const unsigned version = std::clamp(options.languageVersion, dialect.tiDsp ? 120U : 0U, 300U);
  return {"-xcl", "-cl-std=CL" + std::to_string(version / 100) + "." + std::to_string(version / 10 % 10)};
}

}  // namespace

std::vector<std::string> clangArguments(const CompileRequest& request, const BuildOptions& options,
                                        Declarations declarations) {
  std::vector<std::string> arguments = {
      "-triple=spir64-unknown-unknown",
      // No pass runs; the level asks for lifetime markers and the bodies of inline functions.
      "-O2",
      // Real kernels read memory through pointers of the wrong type.
      "-relaxed-aliasing",
      // They also pass variables that were never set to functions that do not read them.
      "-no-enable-noundef-analysis",
      "-fno-builtin",
      "-fno-ident",
      "-nostdsysteminc",
      "-nobuiltininc",
      "-fbracket-depth",
      "4096",
      "-ferror-limit",
      "20",
      // Older compilers only warned about these, and sources depend on it.
      "-Wno-error=incompatible-pointer-types",
      "-Wno-error=int-conversion",
      "-Wno-error=implicit-int",
      "-Wno-error=return-mismatch",
      // Clang objects to enabling an extension that needs no pragma, or that it ties to a later version.
      "-Wno-ignored-pragmas",
  };
  const auto add = [&](std::initializer_list<std::string> more) { arguments.insert(arguments.end(), more); };
  // A C66x has no fused multiply-add.
  add({request.dialect.tiDsp ? "-ffp-contract=off" : "-ffp-contract=on"});
  const bool isPlainC = request.language == SourceLanguage::PlainC;
  if (isPlainC) {
    add({"-xc", "-std=gnu11", "-fgnuc-version=4.2.1", "-fcommon", "-Wno-implicit-function-declaration",
         "-Wno-deprecated-non-prototype", "-Wno-error=incompatible-function-pointer-types"});
  } else {
    llvm::append_range(arguments, languageArguments(options, request.dialect));
    add({enabledExtensions(request.dialect), "-cl-kernel-arg-info", "-include", SourceFiles::kPrelude});
    if (declarations == Declarations::OnDemand) add({"-fdeclare-opencl-builtins"});
    if (declarations == Declarations::All) add({"-include", SourceFiles::kDeclarations});
    if (options.languageVersion == kOpenClC31) add({"-include", SourceFiles::kVersion31});
  }
  if (request.dialect.tiDsp) {
    const std::string headers = SourceFiles::kTiHeaders;
    // An endless loop is what a timeout is for.
    add({"-fno-finite-loops", "-isystem", headers, "-isystem", headers + "/libc", "-include",
         headers + (isPlainC ? "/c_prelude.h" : "/kernel_prelude.h")});
  }
  if (request.dialect.inlinePtx) add({"-fgnu-keywords"});
  if (options.debugInfo || request.keepLines) {
    // C is optimized or not with the kernels that it is linked to.
    const bool hasVariables = options.debugInfo && (!options.optimize || isPlainC);
    add({hasVariables ? "-debug-info-kind=limited" : "-debug-info-kind=line-tables-only", "-dwarf-version=4",
         "-main-file-name", request.sourceName, "-fdebug-compilation-dir=."});
  }
  if (!request.headers.empty()) add({"-I", SourceFiles::kEmbeddedHeaders});
  arguments.insert(arguments.end(), options.frontendArguments.begin(), options.frontendArguments.end());
  add({"-I."});
  return arguments;
}

}  // namespace lockstep
