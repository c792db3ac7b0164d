#include "core/kernel_cache.hpp"

#include <gtest/gtest.h>
#include <utime.h>

#include <filesystem>
#include <thread>

#include "support/environment.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

class KernelCacheTest : public testing::Test {
 protected:
  test::TemporaryFolder home_;
  std::string folder_ = home_.path() + "/not yet/there";
  KernelCache cache_{folder_};
  Hash key_ = cacheKey({"a", "b"});
};

TEST_F(KernelCacheTest, KeepsEntriesPrivately) {
  EXPECT_EQ(cache_.load(key_), std::nullopt);
  ASSERT_TRUE(cache_.store(key_, "payload"));
  EXPECT_EQ(KernelCache(folder_).load(key_), "payload");
  EXPECT_EQ(fs::status(folder_).permissions(), fs::perms::owner_all);
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(folder_)), 1);
}

TEST_F(KernelCacheTest, KeyKnowsWherePartsEnd) {
  EXPECT_NE(cacheKey({"ab", ""}), key_);
  EXPECT_EQ(cacheKey({"a", "b"}), key_);
}

TEST_F(KernelCacheTest, DamagedEntryIsAMiss) {
  for (const size_t size : {0, 10, 70, 1000}) {
    cache_.store(key_, "payload");
    fs::resize_file(cache_.pathOf(key_), size);
    EXPECT_EQ(cache_.load(key_), std::nullopt) << size;
  }
  const Hash other = cacheKey({"other"});
  cache_.store(other, "payload");
  fs::rename(cache_.pathOf(other), cache_.pathOf(key_));
  EXPECT_EQ(cache_.load(key_), std::nullopt);
}

TEST_F(KernelCacheTest, FolderThatOthersCanWriteIsNotUsed) {
  cache_.store(key_, "payload");
  fs::permissions(folder_, fs::perms::group_write, fs::perm_options::add);
  EXPECT_EQ(KernelCache(folder_).load(key_), std::nullopt);
  EXPECT_FALSE(KernelCache(folder_).store(key_, "payload"));
}

TEST_F(KernelCacheTest, WorksWithoutAFolder) {
  for (const std::string& impossible : {home_.write("file", "") + "/below", std::string()}) {
    const KernelCache none(impossible);
    EXPECT_FALSE(none.store(key_, "payload"));
    EXPECT_EQ(none.load(key_), std::nullopt);
  }
}

TEST_F(KernelCacheTest, StaysNearItsLimitAndKeepsWhatWasUsedLast) {
  constexpr time_t kEntries = 200;
  constexpr size_t kEntriesInLimit = 64;
  const std::string payload(16'000, 'x');
  const KernelCache small(folder_, kEntriesInLimit << 14);
  const auto keyOf = [](time_t number) { return Hash{static_cast<uint64_t>(number), 0}; };
  const auto use = [&](time_t number, time_t when) {
    const utimbuf times{when, 0};
    ASSERT_EQ(utime(small.pathOf(keyOf(number)).c_str(), &times), 0);
  };
  for (time_t number = 0; number < kEntries; ++number) {
    ASSERT_TRUE(small.store(keyOf(number), payload));
    use(number, number);
    use(0, number + 1);
  }
  EXPECT_LE(std::ranges::distance(fs::directory_iterator(folder_)), kEntriesInLimit + 1);
  EXPECT_FALSE(small.has(keyOf(1)));
  EXPECT_EQ(small.load(keyOf(0)), payload);
  EXPECT_EQ(small.load(keyOf(kEntries - kEntriesInLimit / 4)), payload);
}

TEST_F(KernelCacheTest, ReadersSeeWholeEntriesWhileWritersRace) {
  const auto storeAndLoad = [&](char filler) {
    for (int i = 0; i < 50; ++i) {
      cache_.store(key_, std::string(100'000, filler));
      EXPECT_TRUE(cache_.load(key_).has_value());
    }
  };
  const std::jthread rival(storeAndLoad, 'a');
  storeAndLoad('b');
}

}  // namespace
}  // namespace lockstep
