#include "compiler/embedded_files.hpp"

#define EMBED(name, path)                                                              \
  asm(".pushsection .rodata\n.balign 16\n" #name "Begin: .incbin \"" path "\"\n" #name \
      "End: .byte 0\n"                                                                 \
      ".popsection");                                                                  \
  extern "C" [[gnu::visibility("hidden")]] const char name##Begin[], name##End[];      \
  std::string_view name() {                                                            \
    return {name##Begin, name##End};                                                   \
  }

namespace lockstep {

EMBED(openClBaseHeader, CLANG_HEADERS "/opencl-c-base.h")
EMBED(openClFullHeader, CLANG_HEADERS "/opencl-c.h")
EMBED(builtinArchive, BUILTIN_ARCHIVE)
EMBED(tiLibrarySource, TI_LIBRARY)

#define TI_HEADER(symbol, name, path) EMBED(symbol, path)
#include "ti_headers.inc"
#undef TI_HEADER

std::vector<EmbeddedFile> tiHeaders() {
#define TI_HEADER(symbol, name, path) {name, symbol()},
  return {
#include "ti_headers.inc"  // NOLINT(readability-duplicate-include)
  };
}

}  // namespace lockstep
