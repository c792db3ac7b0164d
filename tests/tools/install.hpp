#pragma once

#include <gtest/gtest.h>

#include <filesystem>

#include "support/environment.hpp"

namespace lockstep::test {

/// An install that has been moved to a path with spaces.
class Install : public testing::Test {
 protected:
  void SetUp() override {
    const std::string first = folder_.path() + "/first";
    const CommandResult result = runShell("'" CMAKE_PROGRAM "' --install '" + buildFolder() + "' --prefix " + first);
    ASSERT_EQ(result.status, 0) << result.output;
    std::filesystem::rename(first, prefix_);
  }

  CommandResult inPrefix(const std::string& command) const { return runShell("cd '" + prefix_ + "' && " + command); }

  TemporaryFolder folder_;
  std::string prefix_ = folder_.path() + "/moved to a new place";
};

}  // namespace lockstep::test
