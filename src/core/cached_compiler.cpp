#include "core/cached_compiler.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/compiler_client.hpp"
#include "core/file_descriptor.hpp"
#include "core/kernel_cache.hpp"
#include "core/options.hpp"
#include "core/profile/recorder.hpp"
#include "core/spirv_translator.hpp"
#include "core/version.hpp"

namespace lockstep {
namespace {

bool isUnchanged(const IncludedFile& file) {
  // What was missing may have been a folder on the search path.
  if (file.hash == Hash{}) return access(file.path.c_str(), F_OK) != 0;
  const auto text = readFile(file.path);
  return text && hashOf(*text) == file.hash;
}

Hash keyOf(const Request& request, std::string_view translator = {}) {
  return cacheKey({"program", serialize(request), translator});
}

ProgramReply askUnlessCached(const Hash& key, const auto& request) {
  const KernelCache& cache = KernelCache::ofUser();
  if (const auto entry = cache.load(key)) {
    auto reply = deserialize<ProgramReply>(*entry);
    if (reply && std::ranges::all_of(reply->includedFiles, isUnchanged)) return std::move(*reply);
  }
  ProgramReply reply = askCompiler(request);
  if (!reply.binary.empty() && reply.cacheable) cache.store(key, serialize(reply));
  return reply;
}

}  // namespace

ProgramReply compileCached(CompileRequest request) {
  request.keepLines = options().keepLines;
  request.dialect.openClVersion = servedVersion(request.dialect.openClVersion);
  const bool isSpirv = request.language == SourceLanguage::Spirv;
  if (isSpirv) request.translator = spirvTranslator().path;
  // The key leaves the directory out: it matters only through the included files, which are compared on each hit.
  const Hash key = isSpirv ? keyOf(request, spirvTranslator().identity) : keyOf(request);
  std::error_code deletedDirectory;
  request.workingDirectory = std::filesystem::current_path(deletedDirectory);
  ProgramReply reply = askUnlessCached(key, request);
  profile::addRecipe(request, reply);
  return reply;
}

SpirvCheckReply checkCached(const SpirvCheckRequest& request) {
  const KernelCache& cache = KernelCache::ofUser();
  const Hash key = keyOf(request);
  if (const auto entry = cache.load(key)) {
    if (auto reply = deserialize<SpirvCheckReply>(*entry)) return std::move(*reply);
  }
  SpirvCheckReply reply = askCompiler(request);
  if (reply.isValid) cache.store(key, serialize(reply));
  return reply;
}

ProgramReply linkCached(const LinkRequest& request) {
  ProgramReply reply = askUnlessCached(keyOf(request), request);
  profile::addRecipe(request, reply);
  return reply;
}

}  // namespace lockstep
