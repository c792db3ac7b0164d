#include "core/kernel_cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "core/cache_eviction.hpp"
#include "core/compiler_client.hpp"
#include "core/file_descriptor.hpp"

namespace lockstep {
namespace {

/// Raise this when the runtime changes the layout of an entry.
constexpr std::string_view kEntryFormat = "1";

/// Ends each entry. It covers the key as well, so an entry under another's name is damaged too.
std::string trailer(const Hash& key, std::string_view payload) {
  return toHex(key) + toHex(hashOf(payload));
}

std::string userFolder() {
  // The XDG specification has relative paths ignored.
  const auto absolutePathIn = [](const char* variable) {
    const char* path = secure_getenv(variable);
    return path != nullptr && path[0] == '/' ? path : nullptr;
  };
  if (const char* cache = absolutePathIn("XDG_CACHE_HOME")) return std::string(cache) + "/lockstep";
  if (const char* home = absolutePathIn("HOME")) return std::string(home) + "/.cache/lockstep";
  return {};
}

void makePrivateFolder(const std::filesystem::path& folder) {
  if (mkdir(folder.c_str(), S_IRWXU) == 0 || errno != ENOENT || !folder.has_relative_path()) return;
  makePrivateFolder(folder.parent_path());
  mkdir(folder.c_str(), S_IRWXU);
}

bool isPrivateFolder(const std::string& folder) {
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Processes share no count of the cache's size, and adding it up is slow. So the key draws a lot that comes up about
/// once for each 64th of the limit that is stored.
bool isEvictionDue(const Hash& key, uint64_t payloadBytes, uint64_t maxBytes) {
  constexpr uint64_t kLeastBytesOnDisk = 4096;
  return key.low % (maxBytes / 64 + 1) < std::max(payloadBytes, kLeastBytesOnDisk);
}

}  // namespace

Hash cacheKey(std::initializer_list<std::string_view> parts) {
  std::string digests = std::string(kEntryFormat) + compilerIdentity();
  for (const std::string_view part : parts) digests += toHex(hashOf(part));
  return hashOf(digests);
}

const KernelCache& KernelCache::ofUser() {
  static const auto* const cache = new KernelCache(userFolder());
  return *cache;
}

KernelCache::KernelCache(const std::string& folder, uint64_t maxBytes) : maxBytes_(maxBytes) {
  makePrivateFolder(folder);
  if (isPrivateFolder(folder)) folder_ = folder;
}

std::optional<std::string> KernelCache::load(const Hash& key) const {
  if (folder_.empty()) return std::nullopt;
  auto entry = readFile(pathOf(key));
  const size_t trailerSize = trailer(key, {}).size();
  if (!entry || entry->size() < trailerSize) return std::nullopt;
  const size_t payloadSize = entry->size() - trailerSize;
  if (!entry->ends_with(trailer(key, std::string_view(*entry).substr(0, payloadSize)))) return std::nullopt;
  entry->resize(payloadSize);
  return entry;
}

bool KernelCache::has(const Hash& key) const {
  return !folder_.empty() && access(pathOf(key).c_str(), F_OK) == 0;
}

bool KernelCache::store(const Hash& key, std::string_view payload) const {
  if (folder_.empty()) return false;
  if (isEvictionDue(key, payload.size(), maxBytes_)) evictFrom(folder_, maxBytes_);
  const std::string path = pathOf(key);
  std::string draft = path + ".XXXXXX";
  const FileDescriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) return false;
  const bool stored =
      file.writeAll(payload) && file.writeAll(trailer(key, payload)) && std::rename(draft.c_str(), path.c_str()) == 0;
  if (!stored) unlink(draft.c_str());
  return stored;
}

}  // namespace lockstep
