// The functions that depend on a work-item's place in the range, or that a group calls together.
#include <algorithm>
#include <numeric>
#include <span>

#include "builtins/elementwise.hpp"

namespace lockstep::test {
namespace {

constexpr const char* kVersion = "-cl-std=CL3.0";

using WorkItems = ClTest;

TEST_F(WorkItems, QueriesDescribeASmallerLastGroup) {
  const auto out = zeros<uint64_t>(4 * 8 + 3);
  run(buildKernel(R"(kernel void test(global ulong* out) {
        if (get_global_id(0) != 109 || get_global_id(1) != 204) return;
        for (uint d = 0; d <= get_work_dim() + 1; ++d) {
          vstore8((ulong8)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_offset(d), get_global_size(d),
                           get_local_size(d), get_enqueued_local_size(d), get_num_groups(d)), d, out);
        }
        vstore3((ulong3)(get_work_dim(), get_global_linear_id(), get_local_linear_id()), 0, out + 32);
      })",
                  kVersion),
      {.global = {10, 6}, .local = {4, 3}, .offset = {100, 200}}, out);
  EXPECT_EQ(read(out), (std::vector<uint64_t>{109, 1,  2, 100, 10, 2, 4, 3,  // x
                                              204, 1,  1, 200, 6,  3, 3, 2,  // y
                                              0,   0,  0, 0,   1,  1, 1, 1,  // unused
                                              0,   0,  0, 0,   1,  1, 1, 1,  // out of range
                                              2,   49, 3}));
}

constexpr const char* kCollectives = R"(
  #define JOIN(a, b) a##b
  #define NAME(group, function) JOIN(group, function)
  kernel void test(global T* out, global T* in) {
    size_t i = get_global_linear_id();
    T x = in[i];
    T8 results = (T8)(NAME(GROUP, reduce_add)(x), NAME(GROUP, reduce_max)(x), NAME(GROUP, scan_inclusive_add)(x),
                      NAME(GROUP, scan_exclusive_add)(x), NAME(GROUP, scan_exclusive_min)(x),
                      NAME(GROUP, broadcast)(x, 0), NAME(GROUP, any)(x > 95) != 0, NAME(GROUP, all)(x > 4) != 0);
    vstore8(results, i, out);
  })";

template <typename T>
void appendCollectives(std::vector<T>& expected, std::span<const T> group) {
  using Limits = std::numeric_limits<T>;
  const T total = std::accumulate(group.begin(), group.end(), T{0});
  const auto [lowest, highest] = std::ranges::minmax(group);
  T sum = 0;
  T least = Limits::has_infinity ? Limits::infinity() : Limits::max();
  for (const T x : group) {
    expected.insert(expected.end(), {total, highest, sum + x, sum, least, group[0], T(highest > 95), T(lowest > 4)});
    sum += x;
    least = std::min(least, x);
  }
}

template <typename T>
class Collectives : public ClTest {
 protected:
  /// A collective spans `width` work-items, or what is left of the work-group.
  void expectCollectives(const std::string& prefix, size_t width) {
    const std::string type = typeName<T>();
    const Kernel kernel = buildKernel(
        kCollectives, std::string(kVersion) + " -DGROUP=" + prefix + " -DT=" + type + " -DT8=" + type + "8");
    std::mt19937 random(1);
    std::vector<T> in(301);
    for (T& x : in) x = static_cast<T>(random() % 100);
    for (const size_t groupSize : {1, 7, 41, 128}) {
      std::vector<T> expected;
      for (size_t first = 0; first < in.size();) {
        const size_t count = std::min({width, groupSize - first % groupSize, in.size() - first});
        appendCollectives<T>(expected, std::span(in).subspan(first, count));
        first += count;
      }
      const auto out = zeros<T>(expected.size());
      run(kernel, {.global = {in.size()}, .local = {groupSize}}, out, buffer(in));
      EXPECT_EQ(read(out), expected) << "groups of " << groupSize;
    }
  }
};

using CollectiveTypes = testing::Types<int32_t, uint64_t, float, double>;
TYPED_TEST_SUITE(Collectives, CollectiveTypes);

TYPED_TEST(Collectives, OfAWorkGroup) {
  this->expectCollectives("work_group_", SIZE_MAX);
}

TYPED_TEST(Collectives, OfASubGroup) {
  this->expectCollectives("sub_group_", subGroupSize());
}

using Groups = ClTest;

TEST_F(Groups, SubGroupsFollowLinearIdsAcrossRows) {
  const auto out = zeros<int>(35 * 8);
  run(buildKernel(R"(kernel void test(global int* out) {
        int i = get_local_linear_id();
        vstore8((int8)(get_sub_group_id(), get_sub_group_local_id(), get_sub_group_size(), get_max_sub_group_size(),
                       get_num_sub_groups(), get_enqueued_num_sub_groups(), sub_group_broadcast(i, 2),
                       work_group_broadcast(i, 3, 4)), i, out);
      })",
                  kVersion),
      {.global = {7, 5}, .local = {7, 5}}, out);
  std::vector<int> expected;
  const int size = subGroupSize();
  const int count = 32 / size + 1;
  for (int i = 0; i < 35; ++i) {
    expected.insert(expected.end(),
                    {i / size, i % size, i < 32 ? size : 3, size, count, count, i / size * size + 2, 31});
  }
  EXPECT_EQ(read(out), expected);
}

TEST_F(Groups, ASubGroupCanWaitForALaterOne) {
  const int size = 4 * subGroupSize() + 6;
  const size_t items = size;
  const auto out = zeros<int>(2 * items);
  run(buildKernel(R"(kernel void test(global int* out) {
        local atomic_int turns[2];
        local int total;
        int group = get_group_id(0), id = get_sub_group_id(), before = 0;
        if (get_local_id(0) == 0) atomic_init(turns + (group & 1), get_num_sub_groups() - 1), total = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_sub_group_local_id() == 3) {
          while (atomic_load(turns + (group & 1)) != id) {}
          before = total;
          total = 10 * total + id + 1;
          atomic_store(turns + (group & 1), id - 1);
        }
        before = sub_group_broadcast(before, 3);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = total - before + work_group_reduce_add(1);
      })",
                  kVersion),
      {.global = {2 * items}, .local = {items}}, out);
  const std::vector before{5432, 543, 54, 5, 0};
  std::vector<int> expected(2 * items);
  for (int i = 0; i < 2 * size; ++i) expected[i] = 54321 - before[i % size / subGroupSize()] + size;
  EXPECT_EQ(read(out), expected);
}

TEST_F(Groups, ALockInsideASubGroupIsReleased) {
  const auto state = zeros<int>(2);
  run(buildKernel(R"(kernel void test(global int* state) {
        int share = sub_group_reduce_add(1);
        while (atomic_cmpxchg(state, 0, 1) != 0) {}
        state[1] += share;
        atomic_xchg(state, 0);
      })",
                  kVersion),
      {.global = {144}, .local = {36}}, state);
  EXPECT_EQ(read(state), (std::vector{0, 4 * (32 * subGroupSize() + 4 * 4)}));
}

TEST_F(Groups, AsyncCopiesMoveMoreElementsThanTheGroupHasItems) {
  constexpr size_t kCount = 50;
  std::vector<int> in(2 * kCount * 4);
  std::iota(in.begin(), in.end(), 0);
  const auto out = zeros<int>(kCount * 4);
  run(buildKernel(R"(kernel void test(global int3* out, global int3* in) {
        local int3 tile[50];
        prefetch(in, 100);
        event_t event = async_work_group_strided_copy(tile, in, 50, 2, 0);
        wait_group_events(1, &event);
        event = async_work_group_copy(out, tile + 1, 49, 0);
        wait_group_events(1, &event);
      })"),
      {.global = {3, 4}, .local = {3, 4}}, out, buffer(in));
  std::vector<int> expected(kCount * 4);
  for (size_t i = 0; i < (kCount - 1) * 4; ++i) expected[i] = in[(i / 4 + 1) * 8 + i % 4];
  EXPECT_EQ(read(out), expected);
}

}  // namespace
}  // namespace lockstep::test
