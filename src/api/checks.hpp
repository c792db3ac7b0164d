// Small checks and conversions that entry points of several kinds need.
#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "core/error.hpp"

namespace lockstep {

/// Sums and products of the application's sizes stop at the largest value, which then fails any check of a bound.
inline size_t addSizes(size_t a, size_t b) {
  return __builtin_add_overflow(a, b, &a) ? std::numeric_limits<size_t>::max() : a;
}

inline size_t multiplySizes(size_t a, size_t b) {
  return __builtin_mul_overflow(a, b, &a) ? std::numeric_limits<size_t>::max() : a;
}

/// Calls `visit(name, value)` for each property of a list that ends in 0, and refuses one named twice with
/// `repeatCode`. Returns the list as the queries give it back: with its 0, or empty if it was null.
template <class Property, class Visit>
std::vector<Property> readProperties(const Property* list, cl_int repeatCode, Visit&& visit) {
  if (list == nullptr) return {};
  const Property* end = list;
  for (; *end != 0; end += 2) {
    for (const Property* earlier = list; earlier != end; earlier += 2) {
      require(*earlier != *end, repeatCode, "property ", *end, " is given twice");
    }
    visit(end[0], end[1]);
  }
  return {list, end + 1};
}

/// Answers a call that returns a list through `(capacity, out, countOut)`.
template <class T>
void returnList(const std::vector<T>& list, cl_uint capacity, T* out, cl_uint* countOut) {
  if (out != nullptr) std::copy_n(list.begin(), std::min<size_t>(capacity, list.size()), out);
  if (countOut != nullptr) *countOut = list.size();
}

inline void checkListRequest(cl_uint capacity, const void* out) {
  require(capacity != 0 || out == nullptr, CL_INVALID_VALUE, "there is an array for the answer, but its length is 0");
}

}  // namespace lockstep
