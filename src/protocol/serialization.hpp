// Defined for Request, each Reply, CodeSpec, ProgramBinary and Report.
// Equal values give equal bytes, so the bytes can be hashed into a cache key.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

template <class T>
std::string serialize(const T& value);

/// Nothing unless `bytes` are one whole value.
template <class T>
std::optional<T> deserialize(std::string_view bytes);

}  // namespace lockstep
