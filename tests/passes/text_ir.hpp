// Writing IR for a pass, and looking at what comes out.
#pragma once

#include <gmock/gmock.h>

#include "compiler/pass_table.hpp"

namespace lockstep::test {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// A module with one item function. `body` may use the global buffers %a and %b, the local %l, and %n, a uniform i32.
/// It starts in the block %entry, and is followed by a return. `rest` stands after the function.
std::string item(const std::string& body, const std::string& rest = "");

/// The same, for a launch whose buffers are all small.
std::string itemWithSmallBuffers(const std::string& body);

/// A loop of one block whose i32 %i counts from 0 up to `end`. `phis` take their values from %entry and %loop.
std::string loop(const std::string& end, const std::string& body, const std::string& phis = "");

/// What the pass complains of.
std::string refusal(const std::string& pass, const std::string& text, const PassSettings& settings = {});

testing::AssertionResult leavesAlone(const std::string& pass, const std::string& text,
                                     const PassSettings& settings = {});

size_t occurrences(const std::string& text, const std::string& part);

inline auto lacks(const std::string& part) {
  return Not(HasSubstr(part));
}

MATCHER_P2(has, count, part, "") {
  return occurrences(arg, part) == static_cast<size_t>(count);
}

}  // namespace lockstep::test
