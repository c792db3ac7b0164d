#include "compiler/frontend/embed_sources.hpp"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

#include "compiler/frontend/executable.hpp"
#include "compiler/frontend/source_files.hpp"
#include "compiler/passes/debug_info.hpp"

using namespace llvm;

namespace lockstep {
namespace {

/// `#line` may name any number, and the text has a byte for each line before it.
constexpr unsigned kLastLineWithText = 1U << 20;

using LinesByFile = StringMap<std::vector<StringRef>>;

bool isOurs(StringRef file) {
  return file.starts_with(SourceFiles::kOpenClHeaders) || file.starts_with(SourceFiles::kTiHeaders);
}

/// Where two lines claim one number, the later has it: `#line 1` usually follows a generated prefix.
void addLines(const clang::SourceManager& sources, clang::SourceLocation start, LinesByFile& files) {
  const StringRef text = sources.getBufferData(sources.getFileID(start));
  for (StringRef rest = text; !rest.empty();) {
    const clang::PresumedLoc place = sources.getPresumedLoc(start.getLocWithOffset(int(rest.data() - text.data())));
    const StringRef line = rest.substr(0, rest.find_first_of("\r\n"));
    rest = rest.substr(line.size());
    rest = rest.substr(rest.starts_with("\r\n") ? 2 : 1);
    if (place.isInvalid() || place.getLine() == 0 || place.getLine() > kLastLineWithText) continue;
    std::vector<StringRef>& lines = files[place.getFilename()];
    if (lines.size() < place.getLine()) lines.resize(place.getLine());
    lines[place.getLine() - 1] = line;
  }
}

LinesByFile readLines(const clang::SourceManager& sources) {
  LinesByFile files;
  for (unsigned index = 1; index < sources.local_sloc_entry_size(); ++index) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(index);
    if (!entry.isFile() || isOurs(entry.getFile().getName())) continue;
    addLines(sources, clang::SourceLocation::getFromRawEncoding(entry.getOffset()), files);
  }
  return files;
}

}  // namespace

void embedSources(Module& module, const clang::SourceManager& sources) {
  if (!hasLines(module)) return;
  for (Function& function : module) {
    DISubprogram* subprogram = function.getSubprogram();
    if (subprogram == nullptr) continue;
    // A debugger would show it in place of the name.
    subprogram->replaceLinkageName(nullptr);
    // A kernel only passes its arguments on to its body.
    const bool onlyForwards = module.getFunction((kKernelBodyPrefix + function.getName()).str()) != nullptr;
    if (onlyForwards || isOurs(subprogram->getFilename())) stripDebugInfo(function);
  }
  const LinesByFile files = readLines(sources);
  replaceFiles(module, [&](const DIFile& file) {
    StringRef name = file.getFilename();
    const std::string text = join(files.lookup(name), "\n") + "\n";
    name.consume_front(std::string(SourceFiles::kEmbeddedHeaders) + "/");
    return DIFile::get(module.getContext(), sys::path::remove_leading_dotslash(name), "", std::nullopt, text);
  });
}

}  // namespace lockstep
