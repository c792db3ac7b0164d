// Which devices a process gets, as `lockstep info` shows them.
#include <gmock/gmock.h>

#include "support/environment.hpp"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

CommandResult info(const std::string& settings, const std::string& options = "") {
  return runShell("env -u LOCKSTEP_DEVICES -u MOCK_CUDA_GPUS LD_LIBRARY_PATH='" + buildFolder() + "/tests/mock-cuda' " +
                  settings + " '" + buildFolder() + "/bin/lockstep' info " + options);
}

auto listsOnlyTheCpu(const std::string& reason) {
  return AllOf(HasSubstr("type            CPU"), Not(HasSubstr("type            GPU")),
               ContainsRegex("No GPU: .*" + reason));
}

TEST(Selection, GpusComeBeforeTheCpu) {
  EXPECT_THAT(info("MOCK_CUDA_GPUS=2").output,
              AllOf(ContainsRegex("Mock GPU 0.*Mock GPU 1.*type +CPU"), Not(HasSubstr("No GPU"))));
}

TEST(Selection, AGpuIsChosenByItsNumber) {
  EXPECT_THAT(info("MOCK_CUDA_GPUS=3", "--device gpu:1").output,
              AllOf(HasSubstr("Mock GPU 1"), Not(ContainsRegex("Mock GPU [02]|CPU"))));
  EXPECT_THAT(info("MOCK_CUDA_GPUS=2 LOCKSTEP_DEVICES=gpu:1,gpu").output,
              AllOf(ContainsRegex("Mock GPU 1.*Mock GPU 0"), Not(ContainsRegex("Mock GPU 0.*Mock GPU 1"))));
  EXPECT_THAT(info("MOCK_CUDA_GPUS=2", "--device gpu:2").output, HasSubstr("the last one is gpu:1"));
}

TEST(Selection, WithoutAUsableGpuTheCpuRemainsAndTheReasonIsGiven) {
  EXPECT_THAT(info("MOCK_CUDA_INIT=803").output, listsOnlyTheCpu("cuInit failed.*803"));
  EXPECT_THAT(info("MOCK_CUDA_GPUS=0").output, listsOnlyTheCpu("finds none"));
  EXPECT_THAT(info("MOCK_CUDA_ARCHITECTURE=61").output, listsOnlyTheCpu("older than sm_70"));
}

TEST(Selection, AskingForAMissingGpuFailsWithTheReason) {
  const CommandResult result = info("MOCK_CUDA_INIT=100", "--device gpu");
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.output, HasSubstr("CUDA error 100"));
}

TEST(Selection, ChoosingTheCpuLeavesTheDriverAlone) {
  EXPECT_THAT(info("MOCK_CUDA_TRACE=1").output, HasSubstr("cuInit"));
  EXPECT_THAT(info("MOCK_CUDA_TRACE=1", "--device cpu").output, Not(HasSubstr("cuInit")));
}

}  // namespace
}  // namespace lockstep::test
