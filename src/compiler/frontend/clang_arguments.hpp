#pragma once

#include <string>
#include <vector>

#include "protocol/build_options.hpp"
#include "protocol/messages.hpp"

namespace lockstep {

/// How the built-in functions get declared.
enum class Declarations : bool {
  OnDemand,  ///< when a name is not found, so a program's own overload hides the built-in ones
  All,       ///< by a header, which takes twenty times longer
};

/// The command line of `clang -cc1`, without the input.
std::vector<std::string> clangArguments(const CompileRequest& request, const BuildOptions& options,
                                        Declarations declarations);

}  // namespace lockstep
