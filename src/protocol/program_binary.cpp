#include "protocol/program_binary.hpp"

#include "protocol/hash.hpp"
#include "protocol/serialization.hpp"

namespace lockstep {
namespace {

/// The magic word, then the format version as 32 little-endian bits.
constexpr std::string_view kPrefix("LOCKSTEP\1\0\0\0", 12);

}  // namespace

std::string writeProgramBinary(const ProgramBinary& program) {
  return std::string(kPrefix) + withChecksum(serialize(program));
}

std::optional<ProgramBinary> readProgramBinary(std::string_view bytes) {
  if (!bytes.starts_with(kPrefix)) return std::nullopt;
  const auto payload = checkedPayload(bytes.substr(kPrefix.size()));
  return payload ? deserialize<ProgramBinary>(*payload) : std::nullopt;
}

}  // namespace lockstep
