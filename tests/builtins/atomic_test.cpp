#include <algorithm>
#include <numeric>

#include "builtins/elementwise.hpp"
#include "builtins/values.hpp"

namespace lockstep::test {
namespace {

using Atomics = ValuesTest;

constexpr int kItems = 3000;
const Range kRange{.global = {kItems}, .local = {100}};

TEST_F(Atomics, LegacyFunctionsCombineEveryItem) {
  const auto out = zeros<int>(8);
  const auto wide = zeros<int64_t>(2);
  run(buildKernel(R"(kernel void test(global int* out, global long* wide) {
        int i = get_global_id(0);
        atomic_add(out, i);
        atomic_dec(out + 1);
        atomic_min(out + 2, 5 - i);
        atomic_max((global uint*)out + 3, i == 77 ? -2 : i);
        atom_or(out + 4, 1 << i % 20);
        atomic_xor(out + 5, i + 1);
        int seen = 0, expected;
        while ((seen = atomic_cmpxchg(out + 6, expected = seen, seen + 2)) != expected) {}
        atomic_add(out + 7, i - atomic_xchg((global int*)(wide + 1), i));
        atom_sub(wide, 1L << 32);
      })"),
      kRange, out, wide);
  const std::vector<int64_t> wideResults = read(wide);
  // The exchanges pass each value on, so their differences add up to the last one.
  const auto last = static_cast<int>(wideResults[1]);
  EXPECT_EQ(read(out),
            (std::vector{kItems * (kItems - 1) / 2, -kItems, 6 - kItems, -2, 0xfffff, kItems, 2 * kItems, last}));
  EXPECT_EQ(wideResults[0], -(int64_t{kItems} << 32));
}

TEST_F(Atomics, LocalAndGlobalCountersHandOutEachTicketOnce) {
  const auto out = zeros<int>(kItems);
  run(buildKernel(R"(kernel void test(global int* out, global atomic_int* next) {
        local int count, first;
        if (get_local_id(0) == 0) count = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        int ticket = atomic_inc(&count);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (ticket == 0) first = atomic_fetch_add_explicit(next, count, memory_order_acq_rel, memory_scope_device);
        work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device);
        out[get_global_id(0)] = first + ticket;
      })",
                  "-cl-std=CL3.0"),
      kRange, out, zeros<int>(1));
  std::vector<int> tickets = read(out);
  std::ranges::sort(tickets);
  std::vector<int> expected(kItems);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(tickets, expected);
}

TEST_F(Atomics, FloatsAddAndKeepExtremes) {
  const auto floats = zeros<float>(2);
  const auto doubles = zeros<double>(2);
  run(buildKernel(R"(kernel void test(global atomic_float* floats, global atomic_double* doubles) {
        float x = get_global_id(0);
        atomic_fetch_add(floats, 0.5f);
        atomic_fetch_min_explicit(floats + 1, -x, memory_order_relaxed);
        atomic_fetch_sub(doubles, (double)x);
        atomic_fetch_max(doubles + 1, x == 5 ? (double)NAN : x);
      })",
                  "-cl-std=CL3.0"),
      kRange, floats, doubles);
  EXPECT_EQ(read(floats), (std::vector<float>{kItems * 0.5, 1 - kItems}));
  EXPECT_EQ(read(doubles), (std::vector<double>{-0.5 * kItems * (kItems - 1), kItems - 1}));
}

TEST_F(Atomics, EachFunctionReturnsWhatItFound) {
  expectValues({{"atomic_load(&value)", 1},
                {"atomic_compare_exchange_strong(&value, &expected, 2.0f)", 0},
                {"expected", 1},
                {"atomic_compare_exchange_strong_explicit(&value, &expected, 2.0f, RELAXED, RELAXED)", 1},
                {"atomic_exchange_explicit(&value, 3.0f, (memory_order)(one - 1), memory_scope_work_group)", 2},
                {"(atomic_store_explicit(&value, 4.0f, memory_order_release), atomic_load(&value))", 4},
                {"atomic_flag_test_and_set(&flag)", 0},
                {"atomic_flag_test_and_set(&flag)", 1},
                {"atomic_fetch_sub(&address, (ptrdiff_t)-8)", 16},
                {"atomic_fetch_and(&address, 12UL) + atomic_load(&address)", 32}},
               "#define RELAXED memory_order_relaxed\n"
               "local atomic_float value; atomic_init(&value, one); float expected = 7;"
               "local atomic_flag flag; atomic_flag_clear(&flag);"
               "local atomic_uintptr_t address; atomic_init(&address, 16UL);");
}

}  // namespace
}  // namespace lockstep::test
