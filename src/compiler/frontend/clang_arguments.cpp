#include "compiler/frontend/clang_arguments.hpp"

#include "compiler/frontend/source_files.hpp"

namespace lockstep {
namespace {

std::string enabledExtensions(const DeviceDialect& dialect) {
  std::string option = "-cl-ext=-all";
  for (const std::string& extension : dialect.extensions) option += ",+" + extension;
  for (const std::string& feature : dialect.features) option += ",+" + feature;
  return option;
}

std::string standard(unsigned version) {
  return "-cl-std=CL" + std::to_string(version / 100) + "." + std::to_string(version / 10 % 10);
}

}  // namespace

std::vector<std::string> clangArguments(const CompileRequest& request, const BuildOptions& options,
                                        Declarations declarations) {
  std::vector<std::string> arguments = {
      "-triple=spir64-unknown-unknown",
      "-xcl",
      standard(options.languageVersion),
      enabledExtensions(request.dialect),
      "-cl-kernel-arg-info",
      // No pass runs; the level asks for lifetime markers and the bodies of inline functions.
      "-O2",
      "-ffp-contract=on",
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
      "-include",
      SourceFiles::kPrelude,
  };
  const auto add = [&](std::initializer_list<std::string> more) { arguments.insert(arguments.end(), more); };
  if (declarations == Declarations::OnDemand) {
    add({"-fdeclare-opencl-builtins"});
  } else {
    add({"-include", SourceFiles::kDeclarations});
  }
  if (request.dialect.inlinePtx) add({"-fgnu-keywords"});
  if (options.debugInfo) {
    add({"-debug-info-kind=line-tables-only", "-dwarf-version=4", "-main-file-name", "<source>",
         "-fdebug-compilation-dir=."});
  }
  if (!request.headers.empty()) add({"-I", SourceFiles::kEmbeddedHeaders});
  arguments.insert(arguments.end(), options.frontendArguments.begin(), options.frontendArguments.end());
  add({"-I."});
  return arguments;
}

}  // namespace lockstep
