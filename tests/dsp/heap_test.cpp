#include <set>

#include "dsp/dsp_test.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;

constexpr cl_int kHeapBytes = 4096;

/// The parameter is the heap's suffix. In the kernels' text, F(malloc) stands for its function.
class Heap : public DspTest, public testing::WithParamInterface<std::string> {
 protected:
  /// Both heaps have to outlast their buffers.
  Heap() {
    const Memory memory = createBuffer(GetParam() == "msmc" ? CL_MEM_USE_MSMC_TI : 0, kHeapBytes);
    run(initializer_, groups(1), memory, kHeapBytes);
  }

  static std::string onHeap(const std::string& body) {
    return "#define F(name) __##name##_" + GetParam() + "\n" + body;
  }

  Kernel initializer_ = kernel("global void* memory, size_t bytes", onHeap("F(heap_init)(memory, bytes);"));
};

TEST_P(Heap, RunsOutAndJoinsFreedBlocks) {
  EXPECT_THAT(notesOf(onHeap(R"(
      char *a = F(malloc)(1024), *b = F(malloc)(2048), *c = F(malloc)(1024);
      note(b - a); note(c - a); note(F(malloc)(1));
      F(free)(a); F(free)(c);
      note(F(malloc)(2048));
      F(free)(b); F(free)(0);
      note(F(malloc)(0)); note(F(malloc)(-1)); note(F(malloc)(4097)); note(F(malloc)(4096) == a);)")),
              ElementsAre(1024, 3072, 0, 0, 0, 0, 0, 1));
}

TEST_P(Heap, CallocZeroesAndMemalignAligns) {
  EXPECT_THAT(notesOf(onHeap(R"(
      int* dirty = F(malloc)(40);
      for (int i = 0; i < 10; ++i) dirty[i] = -1;
      F(free)(dirty);
      int* clean = F(calloc)(10, 4);
      note(clean == dirty); note(clean[0] | clean[9]); note(F(calloc)((1UL << 63) + 1, 2));
      F(malloc)(1);
      note((size_t)F(malloc)(1) % 8); note((size_t)F(malloc)(64) % 64);
      char* aligned = F(memalign)(1024, 5);
      note(aligned != 0); note((size_t)aligned % 1024); note(F(memalign)(24, 5));)")),
              ElementsAre(1, 0, 0, 0, 0, 1, 0, 0));
}

TEST_P(Heap, ReallocKeepsTheContents) {
  EXPECT_THAT(notesOf(onHeap(R"(
      int* first = F(realloc)(0, 8);
      first[1] = 42;
      note(F(realloc)(first, 3000) == first); note(F(realloc)(first, 8) == first);
      void* neighbour = F(malloc)(8);
      int* moved = F(realloc)(first, 100);
      note(moved != first); note(F(realloc)(moved, 5000)); note(moved[1]);
      note(F(realloc)(moved, 0));
      F(free)(neighbour);
      note(F(malloc)(4096) == first);)")),
              ElementsAre(1, 1, 1, 0, 42, 0, 1));
}

TEST_P(Heap, IsSharedByAllCores) {
  const auto blocks = zeros<cl_ulong>(400);
  run(kernel("global ulong* blocks", onHeap(R"(
          for (int i = 0; i < 50; ++i) F(free)(F(malloc)(8));
          blocks[get_global_id(0)] = (ulong)F(malloc)(8);)")),
      groups(blocks.count), blocks);
  const std::vector<cl_ulong> addresses = read(blocks);
  const std::set<cl_ulong> distinct(addresses.begin(), addresses.end());
  EXPECT_EQ(distinct.size(), blocks.count);
  EXPECT_LT(*distinct.rbegin() - *distinct.begin(), cl_ulong{kHeapBytes});
}

TEST_P(Heap, RefusesPointersThatAreNoBlocks) {
  for (const std::string misuse : {"F(free)(p + 8);", "F(free)(p); F(free)(p);", "F(realloc)(p + 1, 4);"}) {
    EXPECT_THAT(outcomeOf(kernel("", onHeap("char* p = F(malloc)(16);" + misuse)), groups(1)),
                isMisuse("not from this heap"));
  }
}

TEST_P(Heap, MustFitItsBuffer) {
  EXPECT_THAT(outcomeOf(initializer_, groups(1), zeros<char>(100), 101), isMisuse("has room for 100"));
}

INSTANTIATE_TEST_SUITE_P(Dsp, Heap, testing::Values("ddr", "msmc"), [](const auto& test) { return test.param; });

using CoreMemory = DspTest;

TEST_F(CoreMemory, TheL2HeapEndsWithItsKernel) {
  EXPECT_THAT(notesOf(R"(
      local long memory[5];
      __heap_init_l2(memory, sizeof memory);
      char* start = (char*)memory;
      note((char*)__malloc_l2(1) - start); note((char*)__malloc_l2(9) - start);
      note(__malloc_l2(17)); note((char*)__malloc_l2(8) - start);)"),
              ElementsAre(0, 8, 0, 24));
  EXPECT_THAT(notesOf("note(__malloc_l2(1));"), ElementsAre(0));
}

TEST_F(CoreMemory, CacheAndScratchShareL1d) {
  EXPECT_THAT(notesOf(R"(
      void* start = __scratch_l1d_start();
      note(__cache_l1d_size()); note(__scratch_l1d_size());
      note(__cache_l1d_4k()); note(__cache_l1d_size()); note(__scratch_l1d_size());
      note(__scratch_l1d_start() == start);
      __cache_l1d_all();)"),
              ElementsAre(32768, 0, 1, 4096, 28672, 1));
}

TEST_F(CoreMemory, LocalDataLimitsTheL2Cache) {
  EXPECT_THAT(notesOf(R"(
      local char data[512 << 10];
      __touch((char*)data, 1);
      data[__clock() % 8] = 0;
      note(__cache_l2_size() >> 10); note(__scratch_l2_size() >> 10);
      note(__cache_l2_512k()); note(__cache_l2_256k()); note(__scratch_l2_size() >> 10);
      __cache_l2_128k();)"),
              ElementsAre(128, 256, 0, 1, 128));
}

TEST_F(CoreMemory, EachCoreKeepsItsOwnScratch) {
  const auto found = zeros<int>(kCores);
  const Kernel swapping = kernel("global int* found", R"(
      int* scratch = __scratch_l2_start();
      found[get_global_id(0)] = *scratch;
      *scratch = 10 + get_global_id(0);)");
  run(swapping, groups(kCores), found);
  run(swapping, groups(kCores), found);
  EXPECT_THAT(read(found), ElementsAre(10, 11, 12, 13, 14, 15, 16, 17));
}

}  // namespace
}  // namespace lockstep::test
