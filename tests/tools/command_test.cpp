#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "support/environment.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;
using testing::Not;

CommandResult lockstep(const std::string& arguments, const std::string& environment = "") {
  return runShell("exec env " + environment + " '" + buildFolder() + "/bin/lockstep' " + arguments);
}

TEST(Run, PassesArgumentsOnUntouched) {
  const CommandResult result =
      lockstep("run printf '<%s>' --device 'two words' '' -- --help info '[a,b]' --version ++");
  EXPECT_EQ(result.output, "<--device><two words><><--><--help><info><[a,b]><--version><++>");
  EXPECT_EQ(result.status, 0);
}

TEST(Run, AcceptsTwoDashesBeforeTheProgram) {
  EXPECT_EQ(lockstep("run --device cpu -- echo -n a -- b").output, "a -- b");
}

TEST(Run, RunsAProgramNamedLikeASubcommand) {
  const TemporaryFolder folder;
  std::filesystem::permissions(folder.write("info", "#!/bin/sh\necho mine\n"), std::filesystem::perms::owner_all);
  EXPECT_EQ(lockstep("run info", "PATH=" + folder.path()).output, "mine\n");
}

TEST(Run, PassesTheStatusOn) {
  EXPECT_EQ(lockstep("run sh -c 'exit 42'").status, 42);
  EXPECT_EQ(lockstep("run sh -c 'kill -TERM $$'").status, 128 + SIGTERM);
}

TEST(Run, ReportsAProgramThatCannotStart) {
  const TemporaryFolder folder;
  const CommandResult missing = lockstep("run " + folder.path() + "/absent");
  EXPECT_EQ(missing.status, 127);
  EXPECT_THAT(missing.output, HasSubstr("absent: No such file"));
  EXPECT_EQ(lockstep("run " + folder.write("text", "")).status, 126);
}

TEST(Run, RefusesBadUsage) {
  for (const auto& [arguments, complaint] : {std::pair{"", "subcommand"},
                                             {"run", "PROGRAM"},
                                             {"run --device abacus true", "abacus"},
                                             {"run --devise cpu true", "--devise"}}) {
    const CommandResult result = lockstep(arguments);
    EXPECT_NE(result.status, 0) << arguments;
    EXPECT_THAT(result.output, HasSubstr(complaint));
  }
}

TEST(Run, OverridesTheSettingsOfBothLoaders) {
  const std::string library = std::filesystem::canonical(buildFolder() + "/lib/liblockstep.so");
  EXPECT_EQ(lockstep("run printenv OCL_ICD_VENDORS OCL_ICD_FILENAMES", "OCL_ICD_VENDORS=a OCL_ICD_FILENAMES=b").output,
            library + '\n' + library + '\n');
}

TEST(Run, SelectsADeviceOnlyWhenAsked) {
  EXPECT_EQ(lockstep("run --device cpu printenv LOCKSTEP_DEVICES", "LOCKSTEP_DEVICES=cpu-as-gpu").output, "cpu\n");
  EXPECT_EQ(lockstep("run printenv LOCKSTEP_DEVICES", "LOCKSTEP_DEVICES=cpu-as-gpu").output, "cpu-as-gpu\n");
}

TEST(Info, ReportsTheTrueTypeByDefault) {
  const CommandResult result = lockstep("info");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, testing::ContainsRegex("OpenCL 3.[01] Lockstep"));
  EXPECT_THAT(result.output, HasSubstr("type            CPU"));
  EXPECT_THAT(result.output, Not(HasSubstr("type            GPU")));
}

TEST(Info, ReportsTheCpuAsAGpuOnRequest) {
  EXPECT_THAT(lockstep("info --device cpu-as-gpu").output, HasSubstr("type            GPU"));
  EXPECT_THAT(lockstep("info", "LOCKSTEP_DEVICES=cpu-as-gpu").output, HasSubstr("type            GPU"));
}

TEST(Info, ListsTheDspOnlyOnRequest) {
  EXPECT_THAT(lockstep("info", "env -u LOCKSTEP_DEVICES").output, Not(HasSubstr("accelerator")));
  EXPECT_THAT(lockstep("info --device dsp:am572x,cpu").output,
              testing::ContainsRegex("accelerator.*units   2.* 128 KiB\n  on-chip memory  1024 KiB.*type +CPU"));
}

TEST(Info, FailsWithoutADevice) {
  const CommandResult result = lockstep("info", "LOCKSTEP_DEVICES=abacus");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, HasSubstr("LOCKSTEP_DEVICES"));
}

}  // namespace
}  // namespace lockstep::test
