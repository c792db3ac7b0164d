// Shorthands for asking the compiler directly, with no runtime in between.
#pragma once

#include <gmock/gmock.h>

#include "compiler/frontend/build_program.hpp"
#include "protocol/dialect.hpp"
#include "protocol/program_binary.hpp"
#include "support/environment.hpp"

namespace lockstep::test {

inline CompileRequest buildRequest(const std::string& source, const std::string& options = "") {
  return {.source = source, .options = options, .workingDirectory = "/", .dialect = cpuDialect()};
}

inline ProgramReply build(const std::string& source, const std::string& options = "") {
  return answer(buildRequest(source, options));
}

inline ProgramInfo infoOf(const ProgramReply& reply) {
  if (reply.binary.empty()) throw std::runtime_error(reply.log);
  return readProgramBinary(reply.binary).value().info;
}

inline std::string compilerPath() {
  return buildFolder() + "/libexec/lockstep/lockstep-compiler";
}

MATCHER(builds, "") {
  *result_listener << "with the log: " << arg.log;
  return !arg.binary.empty();
}

MATCHER(buildsSilently, "") {
  *result_listener << "with the log: " << arg.log;
  return !arg.binary.empty() && arg.log.empty();
}

MATCHER_P(failsWith, text, "") {
  *result_listener << "with the log: " << arg.log;
  return arg.binary.empty() && arg.log.find(text) != std::string::npos;
}

}  // namespace lockstep::test
