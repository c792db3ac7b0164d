#include "devices/cpu/tiling.hpp"

#include <gmock/gmock.h>

#include <random>

#include "core/launch.hpp"
#include "core/local_size.hpp"

namespace lockstep {
namespace {

std::vector<Box> boxesOf(const Tiling& tiling, uint64_t begin, uint64_t end) {
  std::vector<Box> boxes;
  while (begin < end) boxes.push_back(tiling.takeBox(begin, end));
  return boxes;
}

void countHits(const Box& box, const Extent& size, std::vector<int>& hits) {
  for (uint64_t z = box.begin[2]; z < box.end[2]; ++z) {
    for (uint64_t y = box.begin[1]; y < box.end[1]; ++y) {
      for (uint64_t x = box.begin[0]; x < box.end[0]; ++x) ++hits.at((z * size[1] + y) * size[0] + x);
    }
  }
}

TEST(TilingTest, AnyPartitionOfTheTilesCoversEachItemOnce) {
  std::mt19937 random(1);
  const auto upTo = [&](uint64_t most) { return 1 + random() % most; };
  for (int round = 0; round < 200; ++round) {
    const Extent size{upTo(round % 2 != 0 ? 20 : 700), upTo(40), upTo(4)};
    const Extent unit{upTo(20), upTo(5), upTo(3)};
    const Tiling tiling(size, unit, upTo(round % 3 != 0 ? 8 : 300));
    std::vector<int> hits(volumeOf(size));
    for (uint64_t begin = 0, end = 0; begin < tiling.tileCount(); begin = end) {
      end = begin + upTo(tiling.tileCount() - begin);
      for (const Box& box : boxesOf(tiling, begin, end)) {
        ASSERT_TRUE(isAligned(box, unit, size));
        countHits(box, size, hits);
      }
    }
    ASSERT_EQ(std::ranges::count(hits, 1), std::ssize(hits)) << round;
  }
}

TEST(TilingTest, CutsRowsBeforeColumnsAndJoinsNeighbours) {
  const Tiling tiling({1024, 1024, 1}, {16, 16, 1}, 8);
  ASSERT_EQ(tiling.tileCount(), 8U);
  const std::vector<Box> half = boxesOf(tiling, 4, 8);
  ASSERT_EQ(half.size(), 1U);
  EXPECT_EQ(half[0].begin, (Extent{0, 512, 0}));
  EXPECT_EQ(half[0].end, (Extent{1024, 1024, 1}));
}

TEST(TilingTest, KeepsEdgesShort) {
  constexpr uint64_t kItems = (uint64_t{5} << 30) + 7;
  const Tiling tiling({kItems, 1, 1}, {41, 1, 1}, 1);
  uint64_t covered = 0;
  for (const Box& box : boxesOf(tiling, 0, tiling.tileCount())) {
    EXPECT_EQ(box.begin[0], covered);
    EXPECT_LE(box.end[0] - box.begin[0], kMaxBoxEdge);
    covered = box.end[0];
  }
  EXPECT_EQ(covered, kItems);
}

TEST(LocalSizeTest, FillsVectorsAndCores) {
  const auto choose = [](const Extent& global, unsigned threads = 4) {
    return fittingLocalSize(global, {4096, 4096, 16}, threads);
  };
  EXPECT_EQ(choose({1 << 20, 1, 1}), (Extent{256, 1, 1}));
  EXPECT_EQ(choose({1920, 1080, 1}), (Extent{64, 4, 1}));
  EXPECT_EQ(choose({1000000, 1, 1}), (Extent{64, 1, 1}));
  EXPECT_EQ(choose({4096, 1, 1}, 64), (Extent{16, 1, 1}));
  EXPECT_EQ(choose({101 * 103, 1, 1}), (Extent{103, 1, 1}));
  EXPECT_EQ(choose({10007, 1, 1}), (Extent{1, 1, 1}));
  EXPECT_EQ(choose({2, 2, 4096}), (Extent{2, 2, 64}));
  EXPECT_EQ(fittingLocalSize({1 << 20, 1, 1}, {8, 8, 16}, 4), (Extent{8, 1, 1}));
  EXPECT_EQ(fittingLocalSize({1, 1, 1 << 20}, {1024, 64, 32}, 4), (Extent{1, 1, 64}));
}

}  // namespace
}  // namespace lockstep
