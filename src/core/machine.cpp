#include "core/machine.hpp"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

namespace lockstep {
namespace {

/// The positive number that `text` starts with. "max", "-1" and a missing file all give 0, which means no limit.
uint64_t leadingNumber(const std::string& text) {
  return std::max(std::strtoll(text.c_str(), nullptr, 10), 0LL);
}

void limitProcessors(ResourceLimits& limits, uint64_t quota, uint64_t period) {
  if (quota != 0 && period != 0) limits.processors = std::min(limits.processors, (quota + period - 1) / period);
}

void limitMemory(ResourceLimits& limits, uint64_t bytes) {
  if (bytes != 0) limits.memoryBytes = std::min(limits.memoryBytes, bytes);
}

/// Applies one group's limits. Version 2 has no `controllers`; version 1 has a tree for each list of them.
void applyGroup(ResourceLimits& limits, const std::string& controllers, const std::string& folder) {
  const auto number = [&](const char* file) { return leadingNumber(readSystemFile(folder + file)); };
  const auto controls = [&](const char* name) { return ("," + controllers + ",").find(name) != std::string::npos; };
  if (controllers.empty()) {
    const std::string cpu = readSystemFile(folder + "/cpu.max");
    limitProcessors(limits, leadingNumber(cpu), leadingNumber(cpu.substr(cpu.find(' ') + 1)));
    limitMemory(limits, number("/memory.max"));
  }
  if (controls(",cpu,")) limitProcessors(limits, number("/cpu.cfs_quota_us"), number("/cpu.cfs_period_us"));
  if (controls(",memory,")) limitMemory(limits, number("/memory.limit_in_bytes"));
}

uint64_t processorsInAffinityMask() {
  std::array<cpu_set_t, 8> mask{};  // 8192 processors, the most that Linux supports
  sched_getaffinity(getpid(), sizeof(mask), mask.data());
  return std::max(CPU_COUNT_S(sizeof(mask), mask.data()), 1);
}

ResourceLimits measureMachine() {
  ResourceLimits limits = controlGroupLimits(readSystemFile("/proc/self/cgroup"), "/sys/fs/cgroup");
  limits.processors = std::min(limits.processors, processorsInAffinityMask());
  limitMemory(limits, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return limits;
}

}  // namespace

std::string readSystemFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::array<char, 4096> page;
  const ssize_t size = read(file, page.data(), page.size());
  close(file);
  return {page.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

ResourceLimits controlGroupLimits(const std::string& membership, const std::string& mount) {
  ResourceLimits limits;
  for (std::string_view rest = membership; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));  // NUMBER:CONTROLLERS:PATH
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    const size_t controllersAt = line.find(':') + 1;
    const size_t pathAt = line.find(":/", controllersAt);
    if (pathAt == std::string_view::npos) continue;
    const std::string controllers(line.substr(controllersAt, pathAt - controllersAt));
    std::string folder = mount;
    folder.append("/").append(controllers);
    const size_t treeLength = folder.size();
    folder += line.substr(pathAt + 1, line.find_last_not_of('/') - pathAt);
    for (; folder.size() >= treeLength; folder.resize(folder.rfind('/'))) applyGroup(limits, controllers, folder);
  }
  return limits;
}

const ResourceLimits& machineLimits() {
  static const ResourceLimits limits = measureMachine();
  return limits;
}

uint64_t lastLevelCacheBytes() {
  static const uint64_t bytes = [] {
    uint64_t kibibytes = 1024;  // for machines that do not tell
    for (const char* index : {"2", "3"}) {
      const std::string folder = std::string("/sys/devices/system/cpu/cpu0/cache/index") + index;
      kibibytes = std::max(kibibytes, leadingNumber(readSystemFile(folder + "/size")));
    }
    return kibibytes * 1024;
  }();
  return bytes;
}

}  // namespace lockstep
