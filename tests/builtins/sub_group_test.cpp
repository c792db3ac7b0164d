// The sub-group extensions against a reference on the host, with random sets of active work-items.
#include <CL/cl_ext.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <map>

#include "builtins/elementwise.hpp"

namespace lockstep::test {
namespace {

constexpr size_t kGroupSize = 75;
constexpr size_t kItems = (4 * kGroupSize) + 37;

struct Plan {
  std::string options;
  unsigned requiredSize = 0;
};

std::vector<Plan> everyPlan() {
  std::vector<Plan> plans{{"-lockstep-codegen=tier=quick"}, {"-lockstep-codegen=tier=tuned"}, {"-cl-opt-disable"}};
  if (testsGpu()) return plans;
  plans.insert(plans.end(), {{"-lockstep-codegen=gang=16x32x1"},
                             {"-lockstep-codegen=cpu=x86-64-v2"},
                             {"", 4},
                             {"-lockstep-codegen=tier=tuned", 8},
                             {"", 32}});
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) plans.push_back({"-lockstep-codegen=cpu=x86-64-v3"});
#endif
  return plans;
}

/// The work-items of one sub-group that make a call together, in rising order.
struct Party {
  std::vector<size_t> items;
  unsigned width = 0;

  unsigned laneOf(size_t item) const { return item % kGroupSize % width; }
  uint32_t lanesWhere(const std::function<bool(size_t)>& holds) const {
    uint32_t lanes = 0;
    for (const size_t item : items) lanes |= holds(item) ? 1U << laneOf(item) : 0;
    return lanes;
  }
};

/// An expression, and its value for one item of a party if the standard defines it.
template <typename T>
struct Case {
  std::string expression;
  std::function<std::optional<T>(const Party&, size_t item)> expected;
};

class SubGroups : public ClTest {
 protected:
  /// `body` has `way`, a random number below 4 for each item, and says RECORD where the cases are to be evaluated.
  /// `partyOf` tells from `way` which items do that together; those with a negative answer never do.
  template <typename T>
  void expectCases(
      const std::string& type, const std::vector<T>& in, const std::vector<Case<T>>& cases, const Plan& plan,
      const std::string& body = "if (way != 0) { RECORD }",
      const std::function<int(int)>& partyOf = [](int way) { return way != 0 ? 0 : -1; }) {
    SCOPED_TRACE(plan.options + " with required size " + std::to_string(plan.requiredSize) + ": " + body);
    const std::vector<int> ways = randomWays();
    const auto out = zeros<T>(cases.size() * kItems);
    run(buildKernel(sourceFor(type, typeName<T>(), cases, plan, body), "-cl-std=CL3.0 " + plan.options),
        {.global = {kItems}, .local = {kGroupSize}}, out, buffer(in), buffer(ways));
    const std::vector<T> results = read(out);

    const unsigned width = plan.requiredSize != 0 ? plan.requiredSize : subGroupSize();
    std::map<std::pair<size_t, int>, Party> parties;
    for (size_t item = 0; item < kItems; ++item) {
      if (partyOf(ways[item]) < 0) continue;
      Party& party = parties[{item - (item % kGroupSize % width), partyOf(ways[item])}];
      party.width = width;
      party.items.push_back(item);
    }
    for (size_t index = 0; index < cases.size(); ++index) {
      for (const auto& [key, party] : parties) {
        for (const size_t item : party.items) {
          const T result = results[(index * kItems) + item];
          ASSERT_EQ(result, cases[index].expected(party, item).value_or(result))
              << cases[index].expression << " for item " << item;
        }
      }
    }
  }

  template <typename T>
  void expectForType(const std::string& type, const std::vector<Plan>& plans);

 private:
  /// In the first work-group all go one way, as whole sub-groups have code of their own on a GPU.
  static std::vector<int> randomWays() {
    std::mt19937 random(1);
    std::vector<int> ways(kItems, 1);
    std::generate(ways.begin() + kGroupSize, ways.end(), [&] { return random() % 4; });
    return ways;
  }

  template <typename T>
  static std::string sourceFor(const std::string& type, const std::string& hostType, const std::vector<Case<T>>& cases,
                               const Plan& plan, const std::string& body) {
    std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#define T " + type + "\n#define T3 " + type +
                         "3\n#define RECORD";
    for (size_t index = 0; index < cases.size(); ++index) {
      source += " out[i + " + std::to_string(index * kItems) + "] = " + cases[index].expression + ";";
    }
    source += "\n";
    if (plan.requiredSize != 0) {
      source += "__attribute__((intel_reqd_sub_group_size(" + std::to_string(plan.requiredSize) + ")))";
    }
    return source + "kernel void test(global " + hostType + "* out, global " + hostType + R"(* in, global int* ways) {
      int i = get_global_id(0), way = ways[i];
      uint lane = get_sub_group_local_id();
      T x = in[i];)" +
           body + "}";
  }
};

/// The reduction, both scans and a clustered reduction of one operation.
template <typename T>
void addFolds(std::vector<Case<T>>& cases, const std::string& name, const std::string& operand, T identity,
              const std::function<T(T total, size_t item)>& step) {
  const auto over = [=](auto counts) {
    return [=](const Party& party, size_t item) {
      T total = identity;
      for (const size_t other : party.items) {
        if (counts(party.laneOf(other), party.laneOf(item))) total = step(total, other);
      }
      return total;
    };
  };
  const std::string call = name + "(" + operand;
  cases.push_back({"sub_group_non_uniform_reduce_" + call + ")", over([](unsigned, unsigned) { return true; })});
  cases.push_back({"sub_group_non_uniform_scan_inclusive_" + call + ")", over(std::less_equal())});
  cases.push_back({"sub_group_non_uniform_scan_exclusive_" + call + ")", over(std::less())});
  cases.push_back({"sub_group_clustered_reduce_" + call + ", 4)",
                   over([](unsigned other, unsigned lane) { return other / 4 == lane / 4; })});
}

template <typename T>
std::vector<Case<T>> arithmeticCases(const std::vector<T>& in) {
  using Limits = std::numeric_limits<T>;
  const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const T lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  std::vector<Case<T>> cases;
  addFolds<T>(cases, "add", "x", 0, [&](T total, size_t item) { return total + in[item]; });
  addFolds<T>(cases, "min", "x", highest, [&](T total, size_t item) { return std::min(total, in[item]); });
  addFolds<T>(cases, "max", "x", lowest, [&](T total, size_t item) { return std::max(total, in[item]); });
  addFolds<T>(cases, "mul", "(T)(i % 5 == 0 ? 3 - i % 2 * 4 : 1)", 1, [](T total, size_t item) {
    const int factor = item % 2 == 0 ? 3 : -1;
    return item % 5 == 0 ? total * static_cast<int64_t>(factor) : total;
  });
  if constexpr (Limits::is_integer) {
    addFolds<T>(cases, "and", "x", ~T{0}, [&](T total, size_t item) { return total & in[item]; });
    addFolds<T>(cases, "or", "x", 0, [&](T total, size_t item) { return total | in[item]; });
    addFolds<T>(cases, "xor", "x", 0, [&](T total, size_t item) { return total ^ in[item]; });
  }
  return cases;
}

template <typename T>
std::vector<Case<T>> shuffleCases(const std::vector<T>& in) {
  const auto from = [&](auto sourceOf) {
    return [&in, sourceOf](const Party& party, size_t item) -> std::optional<T> {
      for (const size_t other : party.items) {
        if (party.laneOf(other) == sourceOf(party.laneOf(item), party.width)) return in[other];
      }
      return std::nullopt;
    };
  };
  return {
      {"sub_group_shuffle(x, lane * lane % get_max_sub_group_size())",
       from([](unsigned lane, unsigned width) { return lane * lane % width; })},
      {"sub_group_shuffle_xor(x, 3)", from([](unsigned lane, unsigned) { return lane ^ 3; })},
      {"sub_group_shuffle_up(x, 2)", from([](unsigned lane, unsigned) { return lane - 2; })},
      {"sub_group_shuffle_down(x, lane % 3)", from([](unsigned lane, unsigned) { return lane + (lane % 3); })},
      {"sub_group_rotate(x, -3)", from([](unsigned lane, unsigned width) { return (lane - 3) % width; })},
      {"sub_group_clustered_rotate(x, 5, 4)",
       from([](unsigned lane, unsigned) { return (lane / 4 * 4) + ((lane + 5) % 4); })},
      {"sub_group_non_uniform_broadcast((T3)(0, 1, x), 2).z", from([](unsigned, unsigned) { return 2U; })},
      {"sub_group_broadcast_first(x)", [&](const Party& party, size_t) { return in[party.items.front()]; }},
      {"sub_group_non_uniform_all_equal((T)(x > 12)) != 0",
       [&](const Party& party, size_t item) {
         return party.lanesWhere([&](size_t other) { return (in[other] > 12) != (in[item] > 12); }) == 0;
       }},
  };
}

/// Small enough for every sum to be exact, but with bits in both words of a 64-bit integer.
template <typename T>
std::vector<T> randomValues() {
  constexpr int64_t kScale = std::is_integral_v<T> && sizeof(T) == 8 ? 0x300000001 : 1;
  std::mt19937 random(2);
  std::vector<T> values(kItems);
  for (T& value : values) value = static_cast<T>((static_cast<int>(random() % 32) - 16) * kScale);
  return values;
}

template <typename T>
void SubGroups::expectForType(const std::string& type, const std::vector<Plan>& plans) {
  const std::vector<T> in = randomValues<T>();
  std::vector<Case<T>> cases = arithmeticCases(in);
  std::ranges::copy(shuffleCases(in), std::back_inserter(cases));
  for (const Plan& plan : plans) expectCases(type, in, cases, plan);
}

TEST_F(SubGroups, ArithmeticAndShufflesOfEveryType) {
  const std::vector<Plan> plans(1);
  expectForType<int8_t>("char", plans);
  expectForType<uint8_t>("uchar", plans);
  expectForType<int16_t>("short", plans);
  expectForType<uint16_t>("ushort", plans);
  expectForType<int32_t>("int", plans);
  expectForType<uint32_t>("uint", plans);
  expectForType<int64_t>("long", plans);
  expectForType<uint64_t>("ulong", plans);
  expectForType<float>("half", plans);
  expectForType<float>("float", plans);
  expectForType<double>("double", plans);
}

TEST_F(SubGroups, ArithmeticAndShufflesInEveryPlan) {
  expectForType<int8_t>("char", everyPlan());
  expectForType<double>("double", everyPlan());
}

TEST_F(SubGroups, VotesAndBallots) {
  const std::vector<uint32_t> in = randomValues<uint32_t>();
  const auto ofBallot = [&](auto function) {
    return [&in, function](const Party& party, size_t item) -> std::optional<uint32_t> {
      return function(party.lanesWhere([&](size_t other) { return in[other] % 4 != 0; }), party.laneOf(item));
    };
  };
  const auto lanesThatAre = [](auto compare) {
    return [=](const Party& party, size_t item) {
      uint32_t lanes = 0;
      for (unsigned lane = 0; lane < party.width; ++lane) lanes |= compare(lane, party.laneOf(item)) ? 1U << lane : 0;
      return lanes;
    };
  };
  const auto upTo = [](uint32_t lanes, unsigned lane) { return std::popcount(lanes << (31 - lane)); };
  std::vector<Case<uint32_t>> cases{
      {"sub_group_elect() != 0", [](const Party& party, size_t item) { return item == party.items.front(); }},
      {"sub_group_non_uniform_any(x % 4) != 0", ofBallot([](uint32_t lanes, unsigned) { return lanes != 0; })},
      {"sub_group_non_uniform_all(x % 4 == 0) != 0", ofBallot([](uint32_t lanes, unsigned) { return lanes == 0; })},
      {"sub_group_ballot(x % 4).x", ofBallot([](uint32_t lanes, unsigned) { return lanes; })},
      {"sub_group_inverse_ballot(sub_group_ballot(x % 4)) != 0",
       ofBallot([](uint32_t lanes, unsigned lane) { return lanes >> lane & 1; })},
      {"sub_group_ballot_bit_extract(sub_group_ballot(x % 4), 3) != 0",
       ofBallot([](uint32_t lanes, unsigned) { return lanes >> 3 & 1; })},
      {"sub_group_ballot_inclusive_scan(sub_group_ballot(x % 4))", ofBallot(upTo)},
      {"sub_group_ballot_exclusive_scan(sub_group_ballot(x % 4))",
       ofBallot([&](uint32_t lanes, unsigned lane) { return upTo(lanes & ~(1U << lane), lane); })},
      {"sub_group_ballot_find_lsb(sub_group_ballot(x % 4) | 8)",
       ofBallot([](uint32_t lanes, unsigned) { return std::countr_zero(lanes | 8); })},
      {"sub_group_ballot_find_msb(sub_group_ballot(x % 4) | 1)",
       ofBallot([](uint32_t lanes, unsigned) { return std::bit_width(lanes | 1) - 1; })},
      {"sub_group_ballot_bit_count((uint4)-1)", [](const Party& party, size_t) { return party.width; }},
      {"get_sub_group_eq_mask().x", lanesThatAre(std::equal_to())},
      {"get_sub_group_ge_mask().x", lanesThatAre(std::greater_equal())},
      {"get_sub_group_gt_mask().x", lanesThatAre(std::greater())},
      {"get_sub_group_le_mask().x", lanesThatAre(std::less_equal())},
      {"get_sub_group_lt_mask().x", lanesThatAre(std::less())},
  };
  const auto holds = [&](size_t item) { return in[item] % 4 != 0; };
  addFolds<uint32_t>(cases, "logical_and", "x % 4", 1, [&](bool total, size_t item) { return total && holds(item); });
  addFolds<uint32_t>(cases, "logical_or", "x % 4", 0, [&](bool total, size_t item) { return total || holds(item); });
  addFolds<uint32_t>(cases, "logical_xor", "x % 4", 0, [&](bool total, size_t item) { return total != holds(item); });
  for (const Plan& plan : everyPlan()) expectCases("uint", in, cases, plan);
}

TEST_F(SubGroups, ThoseThatTookTheSameWayAreActive) {
  const std::vector<uint32_t> in = randomValues<uint32_t>();
  const std::vector<Case<uint32_t>> cases{
      {"sub_group_non_uniform_reduce_or(1U << lane)",
       [](const Party& party, size_t) { return party.lanesWhere([](size_t) { return true; }); }}};
  const auto eachApart = [](int way) { return way; };
  const auto allButLast = [](int way) { return way == 3 ? -1 : 0; };
  const std::vector<std::pair<std::string, std::function<int(int)>>> flows{
      {"if (way < 2) { RECORD } else { RECORD }", [](int way) { return way / 2; }},
      {"if (way == 0 || (in[i] != 99 && way != 3)) { RECORD }", allButLast},
      {"if (way > 1) { if (way == 3) return; in[i] = 0; } RECORD", allButLast},
      {"switch (way) { case 0: in[i] = 0; case 1: RECORD break; default: RECORD }", [](int way) { return way / 2; }},
      {"for (int n = 0; n < 4; ++n) { if (n != way) continue; RECORD }", eachApart},
      {"for (int n = 0; n < 9; ++n) { if (n == way) { RECORD break; } }", eachApart},
      {"for (int n = 0;; ++n) for (int m = 0; m < 2; ++m) { int k = 2 * n + m; if (k == way) { RECORD return; } }",
       eachApart},
      {"bool done = false; while (!done) { if (way == sub_group_broadcast_first(way)) { RECORD done = true; } }",
       eachApart},
      {"while (true) { if (way == sub_group_broadcast_first(way)) { RECORD break; } }", eachApart},
      {"int n = 0; while (n < 9) { if (n++ != way) continue; RECORD break; }", eachApart},
      {"for (int n = 0; n < way; ++n) in[i] += sub_group_elect(); RECORD", [](int) { return 0; }},
      {"barrier(CLK_LOCAL_MEM_FENCE); if (way != 3) { RECORD } barrier(CLK_LOCAL_MEM_FENCE);", allButLast},
      // A loop that may wait makes the CPU's work-items take turns.
      {R"(while (atomic_load((global atomic_int*)ways + i) > 3) {}
          for (int n = 0; n < 2; ++n) { if (way & 1) in[i] += sub_group_elect(); if (way / 2 == n) { RECORD } })",
       [](int way) { return way / 2; }},
  };
  std::vector<Plan> plans = everyPlan();
  plans.resize(std::min<size_t>(plans.size(), 4));
  for (const auto& [body, partyOf] : flows) {
    for (const Plan& plan : plans) expectCases("uint", in, cases, plan, body, partyOf);
  }
}

TEST_F(SubGroups, ARotationWrapsAtTheEndOfASmallWorkGroup) {
  const auto out = zeros<int>(5);
  run(buildKernel("kernel void test(global int* out) { int i = get_local_id(0); out[i] = sub_group_rotate(i, -7); }",
                  "-cl-std=CL3.0"),
      {.global = {5}, .local = {5}}, out);
  EXPECT_EQ(read(out), (std::vector{3, 4, 0, 1, 2}));
}

TEST_F(SubGroups, AWaitMayComputeItsAddressInTheLoop) {
  const size_t items = 3 * static_cast<size_t>(subGroupSize());
  for (const std::string wait : {"while (atomic_load(flags + (get_sub_group_id() + 1) % 4) == 0) {}",
                                 "while (atomic_or((global int*)flags + (get_sub_group_id() + 1) % 4, 0) == 0) {}",
                                 "for (uint n = get_sub_group_id() + 1; n < 4;) n += atomic_load(flags + n);"}) {
    const auto flags = buffer(std::vector{0, 0, 0, 1});
    run(buildKernel("kernel void test(global atomic_int* flags) {" + wait +
                        "if (sub_group_elect()) atomic_store(flags + get_sub_group_id(), 1); }",
                    "-cl-std=CL3.0"),
        {.global = {items}, .local = {items}}, flags);
    EXPECT_THAT(read(flags), testing::Each(1)) << wait;
  }
}

std::string requiring(size_t size) {
  return "__attribute__((intel_reqd_sub_group_size(" + std::to_string(size) +
         "))) kernel void test(global uint* out) { out[get_global_id(0)] = get_sub_group_size(); }";
}

TEST_F(SubGroups, AKernelGetsEachSizeThatTheDeviceOffers) {
  const auto sizes = infoArray<size_t>(clGetDeviceInfo, device(), CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  EXPECT_EQ(sizes, (testsGpu() ? std::vector<size_t>{32} : std::vector<size_t>{4, 8, 16, 32}));
  for (const size_t size : sizes) {
    const Kernel kernel = buildKernel(requiring(size), "-cl-std=CL3.0");
    const size_t items = 64;
    const auto ask = [&](cl_kernel_sub_group_info name) {
      return info<size_t>(clGetKernelSubGroupInfo, kernel.get(), device(), name, sizeof(items), &items);
    };
    EXPECT_EQ(ask(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), size);
    EXPECT_EQ(ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE), items / size);
    EXPECT_EQ(infoText(clGetKernelInfo, kernel.get(), CL_KERNEL_ATTRIBUTES),
              "intel_reqd_sub_group_size(" + std::to_string(size) + ")");
    const auto out = zeros<uint32_t>(items);
    run(kernel, {.global = {items}, .local = {items}}, out);
    EXPECT_THAT(read(out), testing::Each(size));
  }
}

TEST_F(SubGroups, AnotherSizeIsABuildError) {
  EXPECT_THAT([&] { buildProgram(requiring(12), "-cl-std=CL3.0"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("requires sub-groups of 12 work-items")));
}

}  // namespace
}  // namespace lockstep::test
