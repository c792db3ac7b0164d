#include "protocol/build_options.hpp"

#include <gmock/gmock.h>

namespace lockstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

std::vector<std::string> argumentsOf(std::string_view text) {
  return parseBuildOptions(text, BuildStep::Compile).frontendArguments;
}

void expectRefusal(std::string_view text, BuildStep step, const std::string& named) {
  EXPECT_THAT([&] { parseBuildOptions(text, step); }, ThrowsMessage<InvalidOption>(HasSubstr(named))) << text;
}

TEST(BuildOptions, WhiteSpaceAloneIsNoOption) {
  for (const char* text : {"", " ", " \t\r\n ", "\"\"", "-I \"\""}) EXPECT_THAT(argumentsOf(text), IsEmpty()) << text;
}

TEST(BuildOptions, NvidiasAreAccepted) {
  EXPECT_EQ(parseBuildOptions("-cl-nv-maxrregcount=40", BuildStep::Compile).maxRegisters, 40);
  EXPECT_EQ(parseBuildOptions("-cl-nv-maxrregcount 48 -cl-nv-verbose", BuildStep::Link).maxRegisters, 48);
  EXPECT_FALSE(parseBuildOptions("-cl-nv-opt-level=0", BuildStep::Compile).optimize);
  EXPECT_THAT(argumentsOf("-cl-nv-opt-level=3 -cl-nv-arch sm_90 -cl-nv-cstd=CL1.1"), IsEmpty());
  expectRefusal("-cl-nv-maxrregcount=many", BuildStep::Compile, "'-cl-nv-maxrregcount' needs a number");
}

TEST(BuildOptions, EverySpellingOfAPathGivesThePath) {
  for (const char* text : {R"(-I "/a b/é")", R"(-I"/a b/é")", R"("-I/a b/é")", R"(-I '/a b/é')", R"(-I'/a b/é')",
                           R"(-I/a\ b/é)", R"(  -I   /"a b"/é  )"}) {
    EXPECT_THAT(argumentsOf(text), ElementsAre("-I/a b/é")) << text;
  }
  EXPECT_THAT(argumentsOf("-I /home/o'brien"), ElementsAre("-I/home/o'brien"));
}

TEST(BuildOptions, MacrosKeepTheirTextAndOrder) {
  EXPECT_THAT(
      argumentsOf(R"(-D XM2S(x)=#x -DC=DIG(9)DIG(29) -U C -D "S=1 + 2" -DT=\"text\" -DL='\n' -D N=-1)"),
      ElementsAre("-DXM2S(x)=#x", "-DC=DIG(9)DIG(29)", "-UC", "-DS=1 + 2", "-DT=\"text\"", R"(-DL='\n')", "-DN=-1"));
}

TEST(BuildOptions, DefaultsAreOptimizedOpenClC12) {
  const BuildOptions options = parseBuildOptions("", BuildStep::Compile);
  EXPECT_EQ(options.languageVersion, 120U);
  EXPECT_TRUE(options.optimize);
  EXPECT_FALSE(options.debugInfo || options.kernelArgInfo || options.createLibrary);
}

TEST(BuildOptions, FlagsAreRead) {
  const BuildOptions options =
      parseBuildOptions("-cl-std=CL1.1 -cl-std=CL3.0 -g -cl-opt-disable -cl-kernel-arg-info", BuildStep::Compile);
  EXPECT_EQ(options.languageVersion, 300U);
  EXPECT_FALSE(options.optimize);
  EXPECT_TRUE(options.debugInfo && options.kernelArgInfo);
  EXPECT_TRUE(parseBuildOptions("-create-library -enable-link-options", BuildStep::Link).createLibrary);
}

TEST(BuildOptions, RefusalsNameTheOption) {
  expectRefusal("-w -cl-quick", BuildStep::Compile, "'-cl-quick'");
  expectRefusal("-DA stray", BuildStep::Compile, "'stray'");
  expectRefusal("-cl-std=CL9.9", BuildStep::Compile, "CL9.9");
  EXPECT_THROW(parseBuildOptions("-cl-std=CL3.1", BuildStep::Compile, /*tiDsp=*/true), InvalidOption);
  EXPECT_THROW(parseBuildOptions("-cl-std=CLC++", BuildStep::Compile, /*tiDsp=*/true), InvalidOption);
  expectRefusal("-w -I", BuildStep::Compile, "'-I' needs a value");
  expectRefusal("-I \"a b", BuildStep::Compile, "not closed");
  expectRefusal("-create-library", BuildStep::Compile, "'-create-library'");
  expectRefusal("-DA", BuildStep::Link, "'-DA'");
  expectRefusal("-enable-link-options", BuildStep::Link, "needs '-create-library'");
}

}  // namespace
}  // namespace lockstep
