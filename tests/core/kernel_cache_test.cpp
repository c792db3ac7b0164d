#include "core/kernel_cache.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <thread>

#include "support/environment.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

class KernelCacheTest : public testing::Test {
 protected:
  test::TemporaryFolder home;
  std::string folder = home.path() + "/not yet/there";
  KernelCache cache{folder};
  Hash key = cacheKey({"a", "b"});
};

TEST_F(KernelCacheTest, KeepsEntriesPrivately) {
  EXPECT_EQ(cache.load(key), std::nullopt);
  ASSERT_TRUE(cache.store(key, "payload"));
  EXPECT_EQ(KernelCache(folder).load(key), "payload");
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(folder)), 1);
}

TEST_F(KernelCacheTest, KeyKnowsWherePartsEnd) {
  EXPECT_NE(cacheKey({"ab", ""}), key);
  EXPECT_EQ(cacheKey({"a", "b"}), key);
}

TEST_F(KernelCacheTest, DamagedEntryIsAMiss) {
  for (const size_t size : {0, 10, 70, 1000}) {
    cache.store(key, "payload");
    fs::resize_file(cache.pathOf(key), size);
    EXPECT_EQ(cache.load(key), std::nullopt) << size;
  }
  const Hash other = cacheKey({"other"});
  cache.store(other, "payload");
  fs::rename(cache.pathOf(other), cache.pathOf(key));
  EXPECT_EQ(cache.load(key), std::nullopt);
}

TEST_F(KernelCacheTest, FolderThatOthersCanWriteIsNotUsed) {
  cache.store(key, "payload");
  fs::permissions(folder, fs::perms::group_write, fs::perm_options::add);
  EXPECT_EQ(KernelCache(folder).load(key), std::nullopt);
  EXPECT_FALSE(KernelCache(folder).store(key, "payload"));
}

TEST_F(KernelCacheTest, WorksWithoutAFolder) {
  for (const std::string& impossible : {home.write("file", "") + "/below", std::string()}) {
    const KernelCache none(impossible);
    EXPECT_FALSE(none.store(key, "payload"));
    EXPECT_EQ(none.load(key), std::nullopt);
  }
}

TEST_F(KernelCacheTest, ReadersSeeWholeEntriesWhileWritersRace) {
  const auto storeAndLoad = [&](char filler) {
    for (int i = 0; i < 50; ++i) {
      cache.store(key, std::string(100'000, filler));
      EXPECT_TRUE(cache.load(key).has_value());
    }
  };
  const std::jthread rival(storeAndLoad, 'a');
  storeAndLoad('b');
}

}  // namespace
}  // namespace lockstep
