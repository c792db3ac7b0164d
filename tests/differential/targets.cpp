#include "differential/targets.hpp"

#include <algorithm>

#include "differential/generator/random.hpp"
#include "differential/generator/text.hpp"

namespace lockstep::differential {

namespace {

std::vector<std::string> cpuSettings() {
#ifdef __x86_64__
  std::vector<std::string> settings = {",cpu=x86-64-v2"};
  if (__builtin_cpu_supports("x86-64-v3")) settings.emplace_back(",cpu=x86-64-v3");
  if (__builtin_cpu_supports("x86-64-v4")) settings.emplace_back(",cpu=x86-64-v4");
  return settings;
#else
  return {""};
#endif
}

/// Compile time grows with the kernel times the vectors in a gang, so the largest gangs go to the smallest kernels.
std::string randomGang(Random& random, const Scenario& scenario) {
  constexpr size_t kSourceBytesTimesVectors = 12000;
  constexpr size_t kMostColumns = 256;
  constexpr size_t kMostRows = 16;
  const size_t affordable = std::max<size_t>(kSourceBytesTimesVectors / render(scenario).source.size(), 4);
  const size_t lanes = random.pick({1, 2, 4, 4, 8, 8, 16, 16});
  const int rowChance = scenario.range.global.size() > 1 ? 55 : 10;
  size_t columns = lanes;
  size_t rows = 1;
  for (size_t vectors = 2; vectors <= affordable && random.percent(65); vectors *= 2) {
    if (random.percent(rowChance)) {
      rows = std::min(2 * rows, kMostRows);
    } else {
      columns = std::min(2 * columns, kMostColumns);
    }
  }
  return fill("$0x$1x$2", {lanes, columns, rows});
}

std::string randomCodegen(Random& random, const Scenario& scenario) {
  switch (random.below(8)) {
    case 0: return "tier=quick";
    case 1:
    case 2:
    case 3: return fill("tier=tuned,candidate=$0", {random.pick({0, 0, 0, 1, 1, 2, 3, 4, 5})});
    case 4: return "tier=quick,gang=" + randomGang(random, scenario);
    default: return "tier=tuned,gang=" + randomGang(random, scenario);
  }
}

}  // namespace

std::vector<Target> chooseTargets(uint64_t seed, const Scenario& scenario, int count) {
  Random random(~seed);
  const std::string cpu = random.pick(cpuSettings());
  std::vector<Target> targets = {gangOfOneFor(cpu)};
  while (count-- > 0) targets.push_back({randomCodegen(random, scenario) + cpu});
  return targets;
}

Target gangOfOneFor(const std::string& codegen) {
  const size_t start = codegen.find("cpu=");
  const std::string cpu =
      start == std::string::npos ? "" : ',' + codegen.substr(start, codegen.find(',', start) - start);
  return {"tier=quick,gang=1x1x1" + cpu};
}

}  // namespace lockstep::differential
