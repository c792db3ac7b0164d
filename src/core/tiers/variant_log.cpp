#include "core/tiers/variant_log.hpp"

#include <array>
#include <cstdio>

#include "core/options.hpp"

namespace lockstep {
namespace {

constexpr auto kFactNames = std::to_array<std::pair<LaunchFact, const char*>>({{kNarrowIds, "narrow-ids"},
                                                                               {kUniformGroups, "uniform-groups"},
                                                                               {kZeroOffset, "zero-offset"},
                                                                               {kSmallBuffers, "small-buffers"},
                                                                               {kDistinctBuffers, "distinct-buffers"},
                                                                               {kAlignedBuffers, "aligned-buffers"}});

std::string wordName(const KernelInfo& kernel, uint32_t offset) {
  const auto within = [](const std::string& name, uint32_t byte) {
    return byte == 0 ? name : name + '+' + std::to_string(byte);
  };
  for (const ArgInfo& arg : kernel.args) {
    if (offset - arg.offset < arg.size) return within(arg.name, offset - arg.offset);
  }
  constexpr std::array kExtents{"global.", "offset.", "local.", "groups."};
  if (offset >= kExtents.size() * sizeof(Extent)) return within("header", offset);
  const char axis = "xyz"[offset % sizeof(Extent) / sizeof(uint64_t)];
  return within(kExtents[offset / sizeof(Extent)] + std::string(1, axis), offset % sizeof(uint64_t));
}

}  // namespace

void logVariant(const KernelInfo& kernel, const VariantSpec& spec, std::string_view news) {
  if (!options().logVariants) return;
  std::string line = "lockstep: " + kernel.name;
  line += spec.tier == Tier::Quick ? " quick [" : " tuned #" + std::to_string(spec.candidate) + " [";
  for (const auto& [fact, name] : kFactNames) {
    if ((spec.assumptions.facts & fact) != 0) line += std::string(name) + ' ';
  }
  for (const KnownWord word : spec.assumptions.words) {
    const bool isEmptyHighHalf = word.offset < sizeof(LaunchHeader) && word.offset % 8 != 0 && word.value == 0;
    if (!isEmptyHighHalf) line += wordName(kernel, word.offset) + '=' + std::to_string(word.value) + ' ';
  }
  if (line.back() == ' ') line.pop_back();
  line += "]: " + std::string(news) + '\n';
  std::fputs(line.c_str(), stderr);
}

std::string formatSeconds(double seconds) {
  const auto [scale, unit] = seconds < 1e-3 ? std::pair(1e6, "us")
                             : seconds < 1  ? std::pair(1e3, "ms")
                                            : std::pair(1., "s");
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3g %s", seconds * scale, unit);
  return text.data();
}

}  // namespace lockstep
