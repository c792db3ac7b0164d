#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/hash.hpp"

namespace lockstep {

/// The key of an entry that depends on `parts` and on the installed compiler.
Hash cacheKey(std::initializer_list<std::string_view> parts);

/// Compiled code on disk, shared by all processes of one user. Every failure is a miss, or an entry not stored.
class KernelCache {
 public:
  static constexpr uint64_t kMaxBytes = uint64_t{512} << 20;

  /// The cache in $XDG_CACHE_HOME/lockstep, or else in ~/.cache/lockstep.
  static const KernelCache& ofUser();

  /// Creates `folder` if need be. Entries get executed, so a folder that another user can write is not used.
  explicit KernelCache(const std::string& folder, uint64_t maxBytes = kMaxBytes);

  std::optional<std::string> load(const Hash& key) const;
  /// Does not check the entry.
  bool has(const Hash& key) const;

  /// Other processes see the old entry or the new one, whole. Returns whether it was stored. May evict others.
  bool store(const Hash& key, std::string_view payload) const;

  /// An entry's file starts with its payload, so a shared object can be opened in place.
  std::string pathOf(const Hash& key) const { return folder_ + '/' + toHex(key); }

  /// Where the sources that debuggers read go. Empty if there is no cache.
  std::string sourceFolder() const { return folder_.empty() ? "" : folder_ + "/sources"; }

 private:
  std::string folder_;  ///< empty if there is none that can be trusted
  uint64_t maxBytes_;
};

}  // namespace lockstep
