#include "support/spirv.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "support/environment.hpp"

namespace lockstep::test {
namespace {

std::string contentsOf(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace

std::string spirvTestFile(const std::string& name) {
  return contentsOf(buildFolder() + "/tests/spirv/" + name);
}

std::string compileToSpirv(const std::string& clang, const std::string& source) {
  const TemporaryFolder folder;
  folder.write("k.cl", source);
  const CommandResult result = runShell("cd '" + folder.path() + "' && " + clang + " --target=spirv64 -w -c k.cl -o k");
  if (result.status != 0) throw std::runtime_error("Clang makes no SPIR-V: " + result.output);
  return contentsOf(folder.path() + "/k");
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
