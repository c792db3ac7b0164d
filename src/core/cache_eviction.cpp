#include "core/cache_eviction.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <vector>

namespace lockstep {
namespace {

struct CachedFile {
  std::string path;
  uint64_t bytes = 0;
  time_t lastUse = 0;
};

std::vector<CachedFile> filesIn(const std::string& folder) {
  constexpr uint64_t kBlockBytes = 512;
  std::vector<CachedFile> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    struct stat status{};
    if (lstat(entry->path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    const uint64_t bytes = std::max<uint64_t>(status.st_blocks * kBlockBytes, status.st_size);
    files.push_back({entry->path(), bytes, std::max(status.st_atime, status.st_mtime)});
  }
  return files;
}

}  // namespace

void evictFrom(const std::string& folder, uint64_t maxBytes) {
  std::vector<CachedFile> files = filesIn(folder);
  uint64_t total = 0;
  for (const CachedFile& file : files) total += file.bytes;
  if (total <= maxBytes) return;
  std::ranges::sort(files, {}, &CachedFile::lastUse);
  for (const CachedFile& file : files) {
    if (total <= maxBytes - maxBytes / 8) return;
    unlink(file.path.c_str());
    total -= file.bytes;
  }
}

}  // namespace lockstep
