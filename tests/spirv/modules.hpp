#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "support/cl_test.hpp"
#include "support/spirv.hpp"

namespace lockstep::test {

using testing::ElementsAre;
using testing::HasSubstr;

/// A file that the build has made from those in modules/.
inline std::string moduleFile(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(buildFolder() + "/tests/spirv/" + name, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace lockstep::test
