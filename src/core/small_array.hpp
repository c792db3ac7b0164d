#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace lockstep {

/// Room for a number of elements that is fixed at construction; needs no allocation if that is at most `Inline`.
/// Elements of a trivial type may start with any value.
template <class T, size_t Inline>
class SmallArray {
 public:
  explicit SmallArray(size_t size) : large_(size > Inline ? size : 0) {}

  T* data() { return large_.empty() ? small_.data() : large_.data(); }
  const T* data() const { return large_.empty() ? small_.data() : large_.data(); }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }

 private:
  std::array<T, Inline> small_;
  std::vector<T> large_;
};

}  // namespace lockstep
