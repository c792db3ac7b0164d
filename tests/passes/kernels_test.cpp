// Whole kernels that the differential test cannot generate, in each tier and with forced gangs.
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <functional>
#include <memory>
#include <numeric>

#include "support/cl_test.hpp"

namespace lockstep::test {
namespace {

using testing::Each;

std::vector<int> tabulate(int count, const std::function<int(int)>& value) {
  std::vector<int> values(count);
  for (int index = 0; index < count; ++index) values[index] = value(index);
  return values;
}

class Kernels : public ClTest, public testing::WithParamInterface<const char*> {
 protected:
  static std::string options() { return std::string("-lockstep-codegen=") + GetParam(); }
  Kernel build(const std::string& source) const { return buildKernel(source, options()); }
};

INSTANTIATE_TEST_SUITE_P(Variants, Kernels, testing::Values("tier=quick", "tier=tuned", "tier=tuned,gang=4x8x2"));

TEST_P(Kernels, RelaxedDivisionIsNotARefinedEstimate) {
  constexpr float kDividend = -0x1.09ce42p-38F;
  constexpr float kDivisor = -0x1.0b2ffap-44F;
  const auto values = buffer(std::vector<float>(512, kDividend));
  run(buildKernel("kernel void k(global float8* a, global float8* b) { a[get_global_id(0)] /= b[get_global_id(0)]; }",
                  options() + " -cl-fast-relaxed-math"),
      {.global = {64}}, values, buffer(std::vector<float>(512, kDivisor)));
  EXPECT_THAT(read(values), Each(kDividend / kDivisor));
}

TEST_P(Kernels, ATestOfEachComponentFollowsInterleavedVectorWork) {
  const auto hits = zeros<int>(256);
  run(build(R"(#define TEST(c) if (w.s##c % 7 == 0) atomic_inc(&hits[get_global_id(0)]);
      kernel void k(global int* hits, global const int* rounds) {
        uint16 v = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + (uint)get_global_id(0);
        for (int i = 0; i < *rounds; ++i, v += 16) {
          const uint16 w = v * v * v + v * v + (v ^ 1) + (v >> 1) + (v & 5) + (v | 3);
          TEST(0) TEST(1) TEST(2) TEST(3) TEST(4) TEST(5) TEST(6) TEST(7)
          TEST(8) TEST(9) TEST(a) TEST(b) TEST(c) TEST(d) TEST(e) TEST(f)
        }
      })"),
      {.global = {256}}, hits, buffer<int>({5}));
  EXPECT_EQ(read(hits), tabulate(256, [](int item) {
              int count = 0;
              for (int v = item; v < item + 80; ++v) {
                count += ((v * v * v) + (v * v) + (v ^ 1) + (v >> 1) + (v & 5) + (v | 3)) % 7 == 0 ? 1 : 0;
              }
              return count;
            }));
}

TEST_P(Kernels, LargePartsOfAGatheredIndexMayCancel) {
  constexpr int kFirstKey = 1'500'000'000;
  const auto shuffled = [](int item) { return item * 37 % 64; };
  const auto out = zeros<int>(64);
  std::vector<short> shorts(64);
  std::iota(shorts.begin(), shorts.end(), 0);
  run(build(R"(typedef struct { int a, b, c; } Record;
      kernel void k(global int* out, global const Record* table, global const short* shorts, global const int* keys,
                    global const int* first) {
        const int id = get_global_id(0);
        out[id] = table[keys[id] - first[0]].b + table[(long)keys[id] + first[1]].a + shorts[keys[id] + first[1]];
      })"),
      {.global = {64}}, out, buffer(tabulate(3 * 64, std::identity())), buffer(shorts),
      buffer(tabulate(64, [&](int item) { return kFirstKey + shuffled(item); })), buffer<int>({kFirstKey, -kFirstKey}));
  EXPECT_EQ(read(out), tabulate(64, [&](int item) { return (7 * shuffled(item)) + 1; }));
}

TEST_P(Kernels, ANarrowingStoreByOneItemOfAGangSparesItsNeighbours) {
  const auto out = buffer(std::vector<uint8_t>(80, 7));
  run(build(R"(kernel void k(global uchar* out) {
        const uint id = get_global_id(0);
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (((get_local_id(0) - 3) & 16) == 0) out[id] = id << get_global_id(1);
      })"),
      {.global = {72, 1}, .local = {4, 1}, .offset = {0, 1}}, out);
  const std::vector<uint8_t> bytes = read(out);
  EXPECT_EQ(std::vector<int>(bytes.begin(), bytes.end()),
            tabulate(80, [](int item) { return item < 72 && item % 4 == 3 ? 2 * item : 7; }));
}

using LongKernels = ClTest;

TEST_F(LongKernels, GiveTheSameResultWhenCutIntoPieces) {
  constexpr int kSteps = 250;
  std::string source = "kernel void k(global int* out) { local int tile[64]; int t = get_local_id(0), v = t;\n";
  std::vector<int> expected = tabulate(64, [](int item) { return item; });
  for (int step = 0; step < kSteps; ++step) {
    source += "tile[t] = v; barrier(CLK_LOCAL_MEM_FENCE); v = (3 * v + tile[t ^ 1] + " + std::to_string(step) +
              ") & 0xffff; barrier(CLK_LOCAL_MEM_FENCE);\n";
    expected = tabulate(64, [&](int item) { return ((3 * expected[item]) + expected[item ^ 1] + step) & 0xffff; });
  }
  const auto out = zeros<int>(128);
  run(buildKernel(source + "out[get_global_id(0)] = v; }"), {.global = {128}, .local = {64}}, out);
  EXPECT_EQ(read(out), tabulate(128, [&](int item) { return expected[item % 64]; }));
}

TEST_P(Kernels, ASpinLockInGlobalMemoryLetsEveryItemIn) {
  const auto count = zeros<int>(1);
  run(build(R"(kernel void k(volatile global int* lock, volatile global int* count) {
        while (atomic_cmpxchg(lock, 0, 1) != 0) {}
        *count += 1;
        atomic_xchg(lock, 0);
      })"),
      {.global = {100}}, zeros<int>(1), count);
  EXPECT_EQ(read(count)[0], 100);
}

TEST_P(Kernels, EachItemKeepsWhatItReadUnderALocalLockAcrossABarrier) {
  const auto tickets = zeros<int>(40);
  run(build(R"(kernel void k(global int* tickets) {
        local int lock, count;
        if (get_local_id(0) == 0) lock = count = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        while (atomic_xchg(&lock, 1) != 0) {}
        mem_fence(CLK_LOCAL_MEM_FENCE);
        int ticket = count++;
        mem_fence(CLK_LOCAL_MEM_FENCE);
        atomic_xchg(&lock, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        tickets[get_global_id(0)] = ticket;
      })"),
      {.global = {40}, .local = {20}}, tickets);
  EXPECT_THAT(read(tickets), testing::UnorderedElementsAreArray(tabulate(40, [](int i) { return i % 20; })));
}

TEST_P(Kernels, ALockMadeOfACounterLetsEveryItemIn) {
  const auto count = zeros<int>(1);
  run(build(R"(kernel void k(volatile global int* holders, volatile global int* count) {
        while (atomic_inc(holders) != 0) atomic_dec(holders);
        *count += 1;
        atomic_dec(holders);
      })"),
      {.global = {20}, .local = {20}}, zeros<int>(1), count);
  EXPECT_EQ(read(count)[0], 20);
}

TEST_P(Kernels, CompareAndSwapAddsFloats) {
  const auto sums = zeros<float>(3);
  run(build(R"(kernel void k(volatile global int* sums) {
        volatile global int* sum = sums + get_global_id(0) % 3;
        int old;
        do old = *sum;
        while (atomic_cmpxchg(sum, old, as_int(as_float(old) + 0.5f)) != old);
      })"),
      {.global = {3000}}, sums);
  EXPECT_THAT(read(sums), Each(500.0F));
}

TEST_P(Kernels, ItemsMayReturnBeforeABarrier) {
  const Kernel kernel = build(R"(kernel void k(global int* out, global const int* stay) {
    local int values[24];
    int id = get_local_id(0), count = *stay;
    if (id >= count) return;
    values[id] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 1 + values[count - 1 - id];
  })");
  for (const int stay : {24, 13, 1, 0}) {
    const auto out = zeros<int>(48);
    run(kernel, {.global = {48}, .local = {24}}, out, buffer<int>({stay}));
    EXPECT_EQ(read(out), tabulate(48, [&](int i) { return i % 24 < stay ? (i / 24 * 24) + stay - (i % 24) : 0; }));
  }
}

TEST_P(Kernels, ItemsMayLeaveALoopWithABarrierInTurn) {
  const auto out = zeros<int>(20);
  run(build(R"(kernel void k(global int* out) {
        local int total;
        int id = get_local_id(0), seen = 0;
        if (id == 0) total = 0;
        for (int round = 0; round <= id; ++round) {
          barrier(CLK_LOCAL_MEM_FENCE);
          atomic_inc(&total);
          barrier(CLK_LOCAL_MEM_FENCE);
          seen = total;
        }
        out[id] = seen;
      })"),
      {.global = {20}, .local = {20}}, out);
  EXPECT_EQ(read(out), tabulate(20, [](int i) { return (i + 1) * (40 - i) / 2; }));
}

TEST_P(Kernels, ALargePrivateArraySurvivesABarrier) {
  const auto out = zeros<int>(64);
  run(build(R"(kernel void k(global int* out) {
        int words[16384], id = get_global_id(0);
        for (int i = 0; i < 16384; ++i) words[i] = i ^ id;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[id] = words[16383 - id * 251];
      })"),
      {.global = {64}, .local = {32}}, out);
  EXPECT_EQ(read(out), tabulate(64, [](int i) { return (16383 - (i * 251)) ^ i; }));
}

TEST_P(Kernels, LocalVariablesBehindConstantOffsetsBelongToTheGroup) {
  const auto out = zeros<int>(64);
  run(build(R"(kernel void k(global int* out) {
        local int values[8];
        values[get_local_id(0)] = get_global_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = values[5];
      })"),
      {.global = {64}, .local = {8}}, out);
  EXPECT_EQ(read(out), tabulate(64, [](int i) { return (i / 8 * 8) + 5; }));
}

TEST_P(Kernels, AKernelNeedsNoPointer) {
  EXPECT_NO_THROW(run(build("kernel void k(int unused) {}"), {.global = {10}}, 1));
}

TEST_P(Kernels, AnItemReadsBackWhatItStoredInItsRecord) {
  const auto out = zeros<int>(64);
  run(build(R"(kernel void k(global int* restrict records, global int* restrict out) {
        size_t id = get_global_id(0);
        global int* record = records + 4 * id;
        record[0] = id + 1;
        int v = record[1];
        record[2] = ((v * v + 3) * v + 5) * v ^ v >> 3;
        out[id] = record[0];
      })"),
      {.global = {64}}, zeros<int>(256), out);
  EXPECT_EQ(read(out), tabulate(64, [](int i) { return i + 1; }));
}

TEST_P(Kernels, AHugeUnsignedIndexMayBeShiftedBackIntoItsBuffer) {
  const auto out = zeros<int>(64);
  run(build(R"(kernel void k(global int* out, uint first, long shift) {
        uint number = first + (uint)get_global_id(0);
        out[number + shift] = get_global_id(0);
      })"),
      {.global = {64}}, out, cl_uint{3'000'000'000}, cl_long{-3'000'000'000});
  EXPECT_EQ(read(out), tabulate(64, [](int i) { return i; }));
}

/// Divides by zero, by -1 and by 2 in every third element. Only the last has a defined result for the least value.
class Division : public ClTest, public testing::WithParamInterface<const char*> {};

INSTANTIATE_TEST_SUITE_P(Types, Division,
                         testing::Values("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"));

TEST_P(Division, NeverTrapsAndSparesTheOtherElements) {
  const std::string source = R"(
    #define PASTE(a, b) a##b
    #define JOIN(a, b) PASTE(a, b)
    #define LEAST ((T)((ulong)1 << (8 * sizeof(T) - 1)))
    #define vload1(i, p) (p)[i]
    #define vstore1(v, i, p) (p)[i] = (v)
    #define DIVIDE(N) \
      JOIN(vstore, N)(JOIN(vload, N)(0, a) / JOIN(vload, N)(0, b) + JOIN(vload, N)(0, a) % JOIN(vload, N)(0, c), 0, out); \
      a += N, b += N, c += N, out += N;
    kernel void fill(global T* a, global T* b) {
      size_t i = get_global_id(0);
      a[i] = LEAST;
      b[i] = i % 3 == 0 ? 0 : i % 3 == 1 ? -1 : 2;
    }
    kernel void divide(global T* a, global T* b, global T* c, global T* out) {
      size_t first = 34 * get_global_id(0);
      a += first, b += first, c += first, out += first;
      DIVIDE(1) DIVIDE(2) DIVIDE(3) DIVIDE(4) DIVIDE(8) DIVIDE(16)
    }
    kernel void verify(global T* out, global int* right) {
      right[get_global_id(0)] = out[3 * get_global_id(0) + 2] == LEAST / 2;
    })";
  constexpr size_t kItems = 6;
  constexpr size_t kElements = 34 * kItems;
  for (const std::string gang : {"1x1x1", "4x4x1"}) {
    const Program program = buildProgram(source, "-lockstep-codegen=gang=" + gang + " -DT=" + GetParam());
    const auto dividends = zeros<cl_long>(kElements);
    const auto divisors = zeros<cl_long>(kElements);
    const auto out = zeros<cl_long>(kElements);
    const auto right = zeros<int>(kElements / 3);
    run(createKernel(program, "fill"), {.global = {kElements}}, dividends, divisors);
    run(createKernel(program, "divide"), {.global = {kItems}}, dividends, divisors, divisors, out);
    run(createKernel(program, "verify"), {.global = {right.count}}, out, right);
    EXPECT_THAT(read(right), Each(1)) << gang;
  }
}

#ifdef __x86_64__
using MaskedLoads = ClTest;

TEST_F(MaskedLoads, StayOutOfAnInaccessiblePageWhenTheyAreTruncated) {
  if (!__builtin_cpu_supports("x86-64-v4")) GTEST_SKIP() << "needs AVX-512";
  const auto page = static_cast<size_t>(getpagesize());
  const std::shared_ptr<void> region(mmap(nullptr, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                                     [page](void* start) { munmap(start, 2 * page); });
  ASSERT_EQ(mprotect(region.get(), page, PROT_READ | PROT_WRITE), 0);
  const int count = static_cast<int>(page / sizeof(cl_long));
  std::iota(static_cast<cl_long*>(region.get()), static_cast<cl_long*>(region.get()) + count, cl_long{1} << 40);
  const Memory in(clCreateBuffer(context(), CL_MEM_USE_HOST_PTR, page, region.get(), nullptr));

  for (const std::string variant : {"quick,gang=2x2x4", "tuned,gang=2x2x4", "tuned,gang=2x2x1"}) {
    const auto out = zeros<int>(40);
    run(buildKernel(R"(kernel void k(global const long* in, global int* out, global const int* limits) {
          int x = get_global_id(0), at = limits[0] + x;
          int low = 7;
          if (at < limits[1]) low = (int)in[at];
          out[8 * get_global_id(1) + x] = low;
        })",
                    "-lockstep-codegen=cpu=x86-64-v4,tier=" + variant),
        {.global = {8, 5}}, in, out, buffer<int>({count - 1, count}));
    EXPECT_EQ(read(out), tabulate(40, [&](int i) { return i % 8 == 0 ? count - 1 : 7; })) << variant;
  }
}
#endif

}  // namespace
}  // namespace lockstep::test
