// Puts a variant's plan and assumptions into the terms of the kernel's author.
#include <algorithm>
#include <bit>
#include <regex>
#include <sstream>

#include "protocol/program_binary.hpp"
#include "tools/profile/profile.hpp"

namespace lockstep::profile {
namespace {

/// The others hold for nearly every launch.
constexpr auto kTellingFacts =
    std::to_array<std::pair<LaunchFact, const char*>>({{kUniformGroups, "whole work-groups"},
                                                       {kZeroOffset, "no global offset"},
                                                       {kDistinctBuffers, "buffers that do not overlap"},
                                                       {kAlignedBuffers, "aligned buffers"}});

/// Of a gang, which a plan gives as "scalar" or as in "32x2 in vectors of 16".
std::string mannerOfGang(const std::string& gang) {
  static const std::regex kVectors("([0-9]+)x([0-9]+)( in vectors of [0-9]+)");
  std::smatch parts;
  if (!std::regex_search(gang, parts, kVectors)) return gang == "scalar" ? "one work-item at a time" : gang;
  return parts.format(parts[2] == "1" ? "$1 work-items at a time,$3" : "$1 x $2 work-items at a time,$3");
}

/// A CPU's plan has a gang for each stretch between barriers.
std::string mannerOf(const VariantProfile& variant) {
  if (!variant.isForCpu) return variant.plan;
  std::string text;
  std::string last;
  std::istringstream plan(variant.plan);
  for (std::string gang; std::getline(plan >> std::ws, gang, ';');) {
    const std::string manner = mannerOfGang(gang);
    if (manner != last) text += (text.empty() ? "" : "; after a barrier, ") + manner;
    last = manner;
  }
  return text;
}

std::optional<uint32_t> wordAt(const CodeSpec& spec, size_t offset) {
  const auto found = std::ranges::find(spec.knownWords, offset, &KnownWord::offset);
  return found != spec.knownWords.end() ? std::optional(found->value) : std::nullopt;
}

/// Nothing unless the argument is a scalar that is known whole.
std::optional<std::string> valueOf(const CodeSpec& spec, const ArgInfo& arg) {
  const std::optional<uint32_t> low = wordAt(spec, arg.offset);
  const std::optional<uint32_t> high = arg.size > sizeof(uint32_t) ? wordAt(spec, arg.offset + sizeof(uint32_t)) : 0;
  if (!low || !high) return std::nullopt;
  const uint64_t bits = uint64_t{*high} << 32 | *low;
  const std::string& type = arg.typeName;
  std::ostringstream text;
  if (type == "float") {
    text << std::bit_cast<float>(*low);
  } else if (type == "double") {
    text << std::bit_cast<double>(bits);
  } else if (type == "char" || type == "short" || type == "int" || type == "long") {
    const uint32_t unused = 64 - 8 * arg.size;
    text << (static_cast<int64_t>(bits << unused) >> unused);
  } else if (type == "uchar" || type == "ushort" || type == "uint" || type == "ulong") {
    text << bits;
  } else {
    return std::nullopt;
  }
  return text.str();
}

std::string knowledgeOfArgument(const CodeSpec& spec, const ArgInfo& arg) {
  if (arg.kind == ArgKind::Image) return "the shape or format of " + arg.name;
  if (arg.kind == ArgKind::LocalPointer) return "the place of " + arg.name;
  const std::optional<std::string> value = arg.kind == ArgKind::Value ? valueOf(spec, arg) : std::nullopt;
  return value ? arg.name + " = " + *value : "the value of " + arg.name;
}

std::vector<std::string> knowledgeOf(const CodeSpec& spec, const KernelInfo& kernel) {
  std::vector<std::string> known;
  for (const ArgInfo& arg : kernel.args) {
    const auto isInSlot = [&](KnownWord word) { return word.offset - arg.offset < arg.size; };
    if (std::ranges::any_of(spec.knownWords, isInSlot)) known.push_back(knowledgeOfArgument(spec, arg));
  }
  const auto addExtent = [&](const std::string& query, size_t offset, uint32_t ifUnused) {
    for (size_t d = 0; d < 3; ++d) {
      const std::optional<uint32_t> value = wordAt(spec, offset + d * sizeof(uint64_t));
      if (!value || *value == ifUnused || wordAt(spec, offset + d * sizeof(uint64_t) + 4).value_or(0) != 0) continue;
      known.push_back(query + '(' + std::to_string(d) + ") = " + std::to_string(*value));
    }
  };
  addExtent("get_global_size", offsetof(LaunchHeader, globalSize), 1);
  addExtent("get_global_offset", offsetof(LaunchHeader, globalOffset), 0);
  addExtent("get_local_size", offsetof(LaunchHeader, localSize), 1);
  addExtent("get_num_groups", offsetof(LaunchHeader, groupCount), 1);
  for (const auto& [fact, words] : kTellingFacts) {
    if ((spec.facts & fact) != 0) known.emplace_back(words);
  }
  return known;
}

}  // namespace

void describeVariants(Profile& profile) {
  for (KernelProfile& kernel : profile.kernels) {
    const ProgramInfo program =
        readProgramBinary(profile.recipes.executables[kernel.binary]).value_or(ProgramBinary{}).info;
    const auto info = std::ranges::find(program.kernels, kernel.name, &KernelInfo::name);
    for (VariantProfile& variant : kernel.variants) {
      variant.manner = mannerOf(variant);
      if (info != program.kernels.end()) variant.knowledge = knowledgeOf(variant.spec, *info);
    }
  }
}

}  // namespace lockstep::profile
