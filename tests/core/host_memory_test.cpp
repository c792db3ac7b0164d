#include "core/host_memory.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <set>

#include "core/error.hpp"
#include "core/host_transfer.hpp"
#include "core/machine.hpp"

namespace lockstep {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;
constexpr unsigned kThreads = 4;

using Bytes = std::vector<std::byte>;

uintptr_t addressOf(const std::unique_ptr<Allocation>& block) {
  return reinterpret_cast<uintptr_t>(block->address());
}

TEST(HostMemory, BlocksAreAlignedAndTheirSlackIsTheirOwn) {
  for (const size_t bytes : {size_t{1}, size_t{65535}, size_t{65536}, 2 * kMebibyte - 1, 3 * kMebibyte}) {
    std::vector<std::unique_ptr<Allocation>> blocks(17);
    for (size_t i = 0; i < blocks.size(); ++i) {
      blocks[i] = hostMemory().allocate(bytes);
      EXPECT_EQ(addressOf(blocks[i]) % kMaxTypeAlignment, 0);
      std::memset(blocks[i]->address() - kSlackBefore, static_cast<int>(i), kSlackBefore + bytes + kSlackBehind);
    }
    for (size_t i = 0; i < blocks.size(); ++i) {
      EXPECT_EQ(*(blocks[i]->address() - kSlackBefore), static_cast<std::byte>(i));
      EXPECT_EQ(blocks[i]->address()[bytes + kSlackBehind - 1], static_cast<std::byte>(i));
    }
  }
}

TEST(HostMemory, LargeBlocksStartAtDifferentOffsetsInAPage) {
  std::vector<std::unique_ptr<Allocation>> blocks(8);
  std::set<uintptr_t> offsets;
  for (auto& block : blocks) {
    block = hostMemory().allocate(4 * kMebibyte);
    offsets.insert(addressOf(block) % 4096);
  }
  EXPECT_EQ(offsets.size(), blocks.size());
}

TEST(HostMemory, AReleasedBlockIsUsedAgain) {
  constexpr size_t kBytes = 5 * kMebibyte;
  std::memset(hostMemory().allocate(kBytes)->address(), 0x5A, kBytes);
  EXPECT_EQ(hostMemory().allocate(kBytes)->address()[kBytes / 2], std::byte{0x5A});
}

TEST(HostMemory, ASmallBlockIsZeroWhateverTheHeapHeld) {
  for (const size_t bytes : {1, 532, 65535}) {
    for (int round = 0; round < 3; ++round) {
      const auto block = hostMemory().allocate(bytes);
      EXPECT_EQ(std::count(block->address(), block->address() + bytes, std::byte{0}), bytes);
      std::memset(block->address(), 0x5A, bytes);
    }
  }
}

TEST(HostMemory, TheBudgetComesBackOnRelease) {
  const size_t overHalf = hostMemoryBudget() / 2 + 1;
  auto first = hostMemory().allocate(overHalf);
  EXPECT_THROW(hostMemory().allocate(overHalf), Error);
  first.reset();
  EXPECT_NO_THROW(hostMemory().allocate(overHalf));
}

/// A box with random gaps in bytes of its own.
struct RandomBox {
  RandomBox(const Extent& size, size_t unit, std::mt19937& random)
      : start(random() % 70),
        rowPitch(size[0] + random() % 2 * unit),
        slicePitch(rowPitch * (size[1] + random() % 2)),
        bytes(start + slicePitch * size[2] + 70) {
    for (size_t i = 0; i < bytes.size(); i += 61) bytes[i] = static_cast<std::byte>(random());
  }
  Pitched pitched() { return {&bytes[start], rowPitch, slicePitch}; }
  size_t rowAt(size_t row, size_t slice) const { return start + row * rowPitch + slice * slicePitch; }

  size_t start;
  size_t rowPitch;
  size_t slicePitch;
  Bytes bytes;
};

/// Copies and fills a box, and compares every byte with what plain loops give.
void checkTransfers(const Extent& size, size_t patternBytes, std::mt19937& random) {
  RandomBox from(size, patternBytes, random);
  RandomBox to(size, patternBytes, random);
  Bytes expected = to.bytes;
  const auto expectRows = [&](const auto& sourceOfRow) {
    for (size_t slice = 0; slice < size[2]; ++slice) {
      for (size_t row = 0; row < size[1]; ++row)
        std::memcpy(&expected[to.rowAt(row, slice)], sourceOfRow(row, slice), size[0]);
    }
    EXPECT_EQ(std::memcmp(to.bytes.data(), expected.data(), expected.size()), 0)
        << size[0] << 'x' << size[1] << 'x' << size[2];
  };
  copyOnHost(to.pitched(), from.pitched(), size, kThreads);
  expectRows([&](size_t row, size_t slice) { return &from.bytes[from.rowAt(row, slice)]; });

  Bytes filledRow(size[0]);
  for (size_t i = 0; i < filledRow.size(); ++i) filledRow[i] = static_cast<std::byte>(i % patternBytes + 1);
  fillOnHost(to.pitched(), size, {filledRow.data(), patternBytes}, kThreads);
  expectRows([&](size_t, size_t) { return filledRow.data(); });
}

TEST(HostTransfer, RandomBoxes) {
  std::mt19937 random(1);
  for (int i = 0; i < 200; ++i) {
    const size_t patternBytes = size_t{1} << random() % 8;
    checkTransfers({patternBytes * (random() % 90 + 1), random() % 40 + 1, random() % 5 + 1}, patternBytes, random);
  }
}

TEST(HostTransfer, BoxesLargerThanTheCache) {
  std::mt19937 random(2);
  constexpr size_t kRowBytes = 128 * 801;
  checkTransfers({kRowBytes, lastLevelCacheBytes() / kRowBytes + 1, 1}, 128, random);
}

}  // namespace
}  // namespace lockstep
