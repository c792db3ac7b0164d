#pragma once

#include <bit>
#include <cstddef>
#include <string>

namespace lockstep::differential {

/// A scalar or vector type of OpenCL C.
struct Type {
  enum class Kind { Signed, Unsigned, Floating };

  Kind kind = Kind::Signed;
  size_t scalarBytes = 4;
  size_t width = 1;

  bool operator==(const Type&) const = default;
  bool isFloating() const { return kind == Kind::Floating; }
  bool isSigned() const { return kind == Kind::Signed; }
  bool isVector() const { return width > 1; }
  size_t bytes() const { return scalarBytes * std::bit_ceil(width); }
  Type withWidth(size_t count) const { return {kind, scalarBytes, count}; }
  Type scalar() const { return withWidth(1); }
  Type asUnsigned() const { return {Kind::Unsigned, scalarBytes, width}; }

  std::string name() const {
    static constexpr const char* kIntegers[] = {"char", "short", "int", "long"};
    const std::string suffix = isVector() ? std::to_string(width) : "";
    if (isFloating()) return (scalarBytes == 2 ? "half" : scalarBytes == 4 ? "float" : "double") + suffix;
    return std::string(isSigned() ? "" : "u") + kIntegers[std::countr_zero(scalarBytes)] + suffix;
  }
};

inline constexpr Type kChar{Type::Kind::Signed, 1};
inline constexpr Type kUchar{Type::Kind::Unsigned, 1};
inline constexpr Type kShort{Type::Kind::Signed, 2};
inline constexpr Type kUshort{Type::Kind::Unsigned, 2};
inline constexpr Type kInt{Type::Kind::Signed, 4};
inline constexpr Type kUint{Type::Kind::Unsigned, 4};
inline constexpr Type kLong{Type::Kind::Signed, 8};
inline constexpr Type kUlong{Type::Kind::Unsigned, 8};
inline constexpr Type kHalf{Type::Kind::Floating, 2};
inline constexpr Type kFloat{Type::Kind::Floating, 4};
inline constexpr Type kDouble{Type::Kind::Floating, 8};

}  // namespace lockstep::differential
