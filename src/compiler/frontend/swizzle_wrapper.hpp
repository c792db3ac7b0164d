#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace lockstep {

/// Puts the swizzles in a vector literal in parentheses. Clang 22 has a shortcut for bare ones that takes each for a
/// shuffle instruction, and crashes where that is wrong.
std::unique_ptr<clang::ASTConsumer> makeSwizzleWrapper();

}  // namespace lockstep
