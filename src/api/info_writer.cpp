#include "api/info_writer.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace lockstep {

void* InfoWriter::reserve(size_t size) const {
  require(destination_ == nullptr || capacity_ >= size, CL_INVALID_VALUE, "the answer takes ", size,
          " bytes, but there is room for ", capacity_);
  if (sizeOut_ != nullptr) *sizeOut_ = size;
  return destination_;
}

void InfoWriter::bytes(std::span<const std::byte> answer) const {
  if (auto* out = static_cast<std::byte*>(reserve(answer.size()))) std::copy(answer.begin(), answer.end(), out);
}

void InfoWriter::string(std::string_view answer) const {
  if (auto* out = static_cast<char*>(reserve(answer.size() + 1))) *std::copy(answer.begin(), answer.end(), out) = '\0';
}

}  // namespace lockstep
