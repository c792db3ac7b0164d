#include <gmock/gmock.h>

#include <filesystem>

#include "support/environment.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

class TiCompilers : public testing::Test {
 protected:
  CommandResult run(const std::string& command) const {
    return runShell("cd '" + folder_.path() + "' && PATH='" + buildFolder() + "/bin':$PATH && " + command);
  }

  bool exists(const std::string& name) const { return std::filesystem::exists(folder_.path() + "/" + name); }

  TemporaryFolder folder_;
  std::string plain_ = folder_.write("my kernels/plain.cl", "kernel void k(global int* out) { *out = 1; }");
  std::string caller_ = folder_.write("caller.cl", "kernel void k(global int* out) { *out = answer(); }");
  std::string answer_ = folder_.write("c/answer.c", "int answer(void) { return ANSWER; }");
};

TEST_F(TiCompilers, WritesInTheCurrentFolderAndIgnoresWhatTiIgnores) {
  EXPECT_EQ(run("clocl -k -s -a -g --novel 'my kernels/plain.cl' caller.cl absent.c absent.h").output, "");
  EXPECT_TRUE(exists("plain.out"));
  EXPECT_FALSE(exists("plain.dsp_h"));
  EXPECT_FALSE(exists("caller.out"));
}

TEST_F(TiCompilers, HeaderHoldsTheBinaryInBothLanguagesWithEitherChar) {
  ASSERT_EQ(run("clocl --txt 'my kernels/plain.cl'").status, 0);
  folder_.write("dump.c", R"(
    #include <stdio.h>
    #include "plain.dsp_h"
    int main(void) { return fwrite(plain_dsp_bin, 1, sizeof plain_dsp_bin, stdout) != plain_dsp_bin_len; })");
  for (const std::string flags : {"c -fsigned-char", "c -funsigned-char", "c++ -fsigned-char", "c++ -funsigned-char"}) {
    const CommandResult result =
        run("'" C_COMPILER "' -Wall -Werror -x " + flags + " dump.c && ./a.out >dump && cmp dump plain.out");
    EXPECT_EQ(result.status, 0) << flags << ": " << result.output;
  }
}

TEST_F(TiCompilers, MakesAnIdentifierOfAnyStem) {
  folder_.write("2d fir-v1.0.cl", "kernel void k() {}");
  EXPECT_THAT(run("clocl -t '2d fir-v1.0.cl'").output, HasSubstr("the array is _2d_fir_v1_0_dsp_bin\n"));
  EXPECT_THAT(run("cat '2d fir-v1.0.dsp_h'").output, HasSubstr("\nchar _2d_fir_v1_0_dsp_bin[] = {"));
}

TEST_F(TiCompilers, PassesOptionsAsTheyWereTyped) {
  folder_.write("odd \\ \"folder\\/sizes.h", "#define SIZE 7\n");
  folder_.write("options.cl", R"(
    #include "sizes.h"
    _Static_assert(sizeof TEXT == SIZE && LETTER == 39 && SUM == 3, "");
    kernel void k() {})");
  EXPECT_EQ(run(R"(clocl -I 'odd \ "folder\' '-DTEXT="a \"b\" "' "-DLETTER='\\''" -D 'SUM=(1 + 2)' options.cl)").output,
            "");
}

TEST_F(TiCompilers, FailsWith255AndLeavesNoEarlierOutput) {
  ASSERT_EQ(run("clocl -t 'my kernels/plain.cl'").status, 0);
  for (const auto& [arguments, complaint] : {std::pair{"-t -Dout=+ 'my kernels/plain.cl'", "plain.cl:1"},
                                             {"", "no .cl file"},
                                             {"absent.cl", "absent.cl"},
                                             {"caller.cl -I", "-I needs a value"},
                                             {"caller.cl absent.obj", "absent.obj"},
                                             {"caller.cl", "answer"}}) {
    const CommandResult result = run(std::string("clocl ") + arguments);
    EXPECT_EQ(result.status, 255) << arguments;
    EXPECT_THAT(result.output, HasSubstr(complaint));
  }
  EXPECT_FALSE(exists("plain.out"));
  EXPECT_FALSE(exists("plain.dsp_h"));
}

TEST_F(TiCompilers, LinksPlainCUnlessAskedNotTo) {
  EXPECT_EQ(run("clocl -l caller.cl").status, 0);
  EXPECT_EQ(run("cl6x -mv6600 --abi=eabi -o3 -mw --symdebug:none --define=ANSWER=42 -c c/answer.c").output, "");
  EXPECT_EQ(run("clocl caller.cl answer.obj").status, 0);
  EXPECT_THAT(run("lockstep compile --target dsp --options answer.obj --emit llvm -o - caller.cl").output,
              HasSubstr("i32 42"));
}

TEST_F(TiCompilers, RoundsAProductBeforeItsSum) {
  // The exact square has a last bit that only a fused operation keeps.
  folder_.write("sum.cl", "kernel void k(global float* out) { float x = 4097; *out = x * x - 16785408.0f; }");
  EXPECT_THAT(run("lockstep compile --target dsp --emit llvm -o - sum.cl").output, HasSubstr("store float 0.0"));
}

TEST_F(TiCompilers, PutsAnObjectWhereItIsAskedTo) {
  EXPECT_EQ(run("cl6x -DANSWER=1 -fr c c/answer.c && cl6x -DANSWER=1 --output_file=named.obj c/answer.c").status, 0);
  EXPECT_TRUE(exists("c/answer.obj"));
  EXPECT_TRUE(exists("named.obj"));
  EXPECT_FALSE(exists("answer.obj"));
}

TEST_F(TiCompilers, NamesWhatTheCCompilerCannotDo) {
  for (const auto& [arguments, complaint] :
       {std::pair{"c/answer.c", "ANSWER"}, {"fir.asm", "assembly"}, {"-z", "linker"}, {"-c", "no .c file"}}) {
    const CommandResult result = run(std::string("cl6x ") + arguments);
    EXPECT_EQ(result.status, 1) << arguments;
    EXPECT_THAT(result.output, HasSubstr(complaint));
  }
}

TEST_F(TiCompilers, PrintHelpAndVersions) {
  EXPECT_THAT(run("clocl -h && cl6x --help").output, testing::ContainsRegex("Usage: clocl.*Usage: cl6x"));
  EXPECT_THAT(run("clocl --version").output, HasSubstr("Lockstep"));
}

}  // namespace
}  // namespace lockstep::test
