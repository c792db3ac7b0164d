#include <gmock/gmock.h>

#include <filesystem>
#include <sstream>

#include "support/environment.hpp"

namespace lockstep::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* kColdRun = "results 1 2\na compiler ran\n";
constexpr const char* kWarmRun = "results 1 2\nno compiler ran\n";

class ProcessTest : public testing::Test {
 protected:
  /// `settings` are arguments of env(1).
  std::string client(const std::string& scenario, const std::string& settings = "") const {
    const CommandResult result = runShell("XDG_CACHE_HOME='" + cache_.path() + "' timeout 120 env " + settings + " '" +
                                          buildFolder() + "/tests/bin/process-test-client' " + scenario);
    EXPECT_EQ(result.status, 0) << result.output;
    return result.output;
  }

  TemporaryFolder cache_;
};

TEST_F(ProcessTest, WarmStartRunsNoCompiler) {
  EXPECT_EQ(client("run"), kColdRun);
  EXPECT_EQ(client("run"), kWarmRun);
}

TEST_F(ProcessTest, CreatingAKernelGivesItsCodeAHeadStart) {
  EXPECT_EQ(client("create"), "result 1\n0 compilers\n");
}

TEST_F(ProcessTest, DamagedCacheIsRebuilt) {
  client("run");
  for (const fs::path& entry : fs::directory_iterator(cache_.path() + "/lockstep")) {
    fs::resize_file(entry, fs::file_size(entry) / 2);
  }
  EXPECT_EQ(client("run"), kColdRun);
  EXPECT_EQ(client("run"), kWarmRun);
}

TEST_F(ProcessTest, NeedsNoCache) {
  EXPECT_EQ(client("run", "-u HOME -u XDG_CACHE_HOME"), kColdRun);
  EXPECT_EQ(client("run", "XDG_CACHE_HOME=" + cache_.write("a-file", "")), kColdRun);
}

TEST_F(ProcessTest, WarmStartIsTuned) {
  EXPECT_THAT(client("tune", "LOCKSTEP_LOG=variants"), ContainsRegex("add tuned #0 .*built in"));
  EXPECT_THAT(client("run", "LOCKSTEP_LOG=variants"), ContainsRegex("add tuned #[^\n]*loaded from the cache"));
}

TEST_F(ProcessTest, EnvironmentForcesAVariant) {
  EXPECT_THAT(client("run", "LOCKSTEP_LOG=variants LOCKSTEP_CODEGEN=tier=tuned"),
              AllOf(HasSubstr("add tuned #0"), HasSubstr(kColdRun)));
}

TEST_F(ProcessTest, IdleProcessKeepsNoCompilerDescriptorOrCode) {
  EXPECT_EQ(client("idle"), "results 1 2\ncode unloaded\n");
}

TEST_F(ProcessTest, ExitEndsABackgroundBuild) {
  std::istringstream compilers(client("exit"));
  for (pid_t id = 0; compilers >> id;) EXPECT_FALSE(fs::exists("/proc/" + std::to_string(id)));
  EXPECT_TRUE(compilers.eof());
}

TEST_F(ProcessTest, ApplicationMayReapOrIgnoreItsChildren) {
  EXPECT_EQ(client("reap"), "results 1 2\n");
  EXPECT_THAT(client("kill-build", "--ignore-signal=CHLD"), HasSubstr("results 1 2\n"));
}

TEST_F(ProcessTest, KilledCompilerFailsTheBuildOnly) {
  EXPECT_EQ(client("kill-build"),
            "status -11\nerror: the compiler process ended before it had finished: killed by signal 9\nresults 1 2\n");
}

TEST_F(ProcessTest, KilledCompilerFailsTheLaunchOnly) {
  EXPECT_THAT(client("kill-launch", "LOCKSTEP_LOG=errors"),
              AllOf(HasSubstr("killed by signal 9"), HasSubstr("status -5\nresult 5\n")));
}

TEST_F(ProcessTest, ForkedChildHasItsOwnCompiler) {
#if __has_feature(thread_sanitizer)
  GTEST_SKIP() << "ThreadSanitizer does not let the child of a threaded process start threads";
#endif
  EXPECT_EQ(client("fork"), "child 4\nresults 1 2\n");
}

}  // namespace
}  // namespace lockstep::test
