#include "support/spirv.hpp"

#include <stdexcept>

#include "support/environment.hpp"

namespace lockstep::test {

std::string compileToSpirv(const std::string& clang, const std::string& source) {
  const TemporaryFolder folder;
  folder.write("k.cl", source);
  const CommandResult result = runShell("cd '" + folder.path() + "' && " + clang + " --target=spirv64 -w -c k.cl -o k");
  if (result.status != 0) throw std::runtime_error("Clang makes no SPIR-V: " + result.output);
  return runShell("cat '" + folder.path() + "/k'").output;
}

Program createFromSpirv(const Session& session, const std::string& module) {
  cl_int status = CL_SUCCESS;
  Program program(clCreateProgramWithIL(session.context(), module.data(), module.size(), &status));
  check(status, "clCreateProgramWithIL");
  return program;
}

Program buildFromSpirv(const Session& session, const std::string& module, const std::string& options) {
  Program program = createFromSpirv(session, module);
  if (clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    throw std::runtime_error("clBuildProgram failed:\n" + session.buildLog(program));
  }
  return program;
}

}  // namespace lockstep::test
