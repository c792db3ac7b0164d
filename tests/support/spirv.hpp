// Programs from SPIR-V. A call that fails throws std::runtime_error.
#pragma once

#include "support/session.hpp"

namespace lockstep::test {

/// A file that the build has made from those in tests/spirv/modules.
std::string spirvTestFile(const std::string& name);

/// What a command such as `clang-22 -O2` makes of an OpenCL C source.
std::string compileToSpirv(const std::string& clang, const std::string& source);

Program createFromSpirv(const Session& session, const std::string& module);

/// If the build fails, the exception holds its log.
Program buildFromSpirv(const Session& session, const std::string& module, const std::string& options = "");

}  // namespace lockstep::test
