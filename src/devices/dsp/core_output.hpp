#pragma once

#include <string>

#include "core/device.hpp"

namespace lockstep {

/// What a core prints. Each has a printf buffer of its own, so that its messages can be marked with its number.
class CoreOutput {
 public:
  explicit CoreOutput(uint32_t core);

  /// For LaunchHeader::printfBuffer. It is empty between launches.
  Address buffer();
  /// Prints the buffer's records and empties it. `strings` is ProgramInfo::printfFormats.
  void flush(std::span<const std::string> strings);
  void print(const std::string& message) const;

 private:
  uint64_t* words() const { return reinterpret_cast<uint64_t*>(buffer_->address()); }

  std::string prefix_;
  std::unique_ptr<Allocation> buffer_;
};

}  // namespace lockstep
