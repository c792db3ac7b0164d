#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "support/environment.hpp"

namespace lockstep::test {
namespace {

using namespace testing;
using nlohmann::json;

constexpr int kAborted = 128 + SIGABRT;

class CheckCommand : public Test {
 protected:
  CheckCommand() {
    folder_.write("bad.cl", sourceWith("data[i] = 1;"));
    folder_.write("good.cl", sourceWith("if (i < 1000) data[i] = 1;"));
  }

  /// With `statement` in line 3.
  static std::string sourceWith(const std::string& statement) {
    return "kernel void test(global int* data) {\n  int i = get_global_id(0);\n  " + statement + "\n}\n";
  }

  CommandResult shell(const std::string& command) const {
    const std::string path = buildFolder() + "/bin:" + buildFolder() + "/tests/bin";
    return runShell("cd '" + folder_.path() + "' && unset LOCKSTEP_DEVICES && PATH='" + path + "':$PATH && " + command);
  }
  CommandResult check(const std::string& words) const { return shell("exec lockstep check --json out.json " + words); }
  json results() const { return json::parse(std::ifstream(folder_.path() + "/out.json")); }

  TemporaryFolder folder_;
};

TEST_F(CheckCommand, ReportsOnceAndCounts) {
  const std::string headline =
      "<source>:3:11: error: out-of-bounds write of 4 bytes at offset 4000 of argument 'data' (4000 bytes of global "
      "memory)\n";
  EXPECT_THAT(check("check-client bad.cl bad.cl"),
              FieldsAre(1, headline +
                               "    3 |   data[i] = 1;\n"
                               "      |           ^\n"
                               "  in kernel 'test', work-item (1000, 0, 0) of group (15, 0, 0)\n"
                               "lockstep check: 1 fault\n"
                               "      48 x " +
                               headline));
  json report = results()["reports"].at(0);
  report.erase("message");
  EXPECT_EQ(report, json::parse(R"({
    "kind": "out-of-bounds", "severity": "error", "count": 48, "kernel": "test", "access": "write",
    "file": "<source>", "line": 3, "column": 11, "function": "test", "text": "  data[i] = 1;",
    "work_item": [1000, 0, 0], "group": [15, 0, 0], "callers": [],
    "object": {"role": "argument", "name": "data", "space": "global", "size": 4000}, "offset": 4000, "size": 4})"));
}

TEST_F(CheckCommand, PassesOnHowACorrectProgramEnds) {
  EXPECT_THAT(check("check-client good.cl"), FieldsAre(0, "lockstep check: no faults\n"));
  EXPECT_EQ(results()["reports"], json::array());
  EXPECT_EQ(check("check-client good.cl fail").status, 3);
  EXPECT_EQ(check("check-client good.cl crash").status, kAborted);
  EXPECT_EQ(results()["signal"], SIGABRT);
  EXPECT_THAT(check("./missing"), FieldsAre(127, HasSubstr("cannot run ./missing")));
}

TEST_F(CheckCommand, KeepsReportsHoweverTheProgramEnds) {
  for (const auto& [ending, status] : {std::pair("crash", kAborted), {"_exit", 1}, {"fail", 3}}) {
    EXPECT_EQ(check(std::string("check-client bad.cl ") + ending).status, status);
    EXPECT_EQ(results()["reports"].at(0)["count"], 24) << ending;
  }
}

TEST_F(CheckCommand, JoinsTheProcessesOfARun) {
  for (const char* words :
       {"check-client bad.cl fork bad.cl", "sh -c 'check-client bad.cl & check-client bad.cl; wait'"}) {
    const CommandResult result = check(words);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.output.find("in kernel"), result.output.rfind("in kernel")) << result.output;
    EXPECT_EQ(results()["faults"], 1);
    EXPECT_EQ(results()["reports"].at(0)["count"], 48);
  }
}

TEST_F(CheckCommand, ReportsOnAKernelThatNeverEnds) {
  folder_.write("hangs.cl", sourceWith("while (((volatile global int*)data)[1000] == 0) {}"));
  const CommandResult result = shell(
      "{ lockstep check --json out.json check-client hangs.cl 2>log & }; "
      "until grep -qs 'in kernel' log || ! kill -0 $!; do sleep 0.05; done; kill $!; wait $!");
  EXPECT_EQ(result.status, 128 + SIGTERM);
  EXPECT_EQ(results()["reports"].at(0)["line"], 3);
}

TEST_F(CheckCommand, WritesValidJsonForAnyBytes) {
  folder_.write("odd name.cl", sourceWith("data[i] = 1; // \"\\ \xFF\x01 数"));
  EXPECT_EQ(check("check-client 'odd name.cl' '\xFE'").status, 1);
  EXPECT_EQ(results()["reports"].at(0)["text"], "  data[i] = 1; // \"\\ \uFFFD\x01 数");
}

TEST_F(CheckCommand, LeaksAreANote) {
  EXPECT_THAT(check("check-client leak"),
              FieldsAre(0, "lockstep: note: never released: 2 memory objects, 1 event\nlockstep check: no faults\n"));
  EXPECT_EQ(results()["reports"].at(0)["severity"], "note");
  EXPECT_THAT(check("check-client leak crash").output, Not(HasSubstr("never released")));
}

TEST_F(CheckCommand, PrintsALeakedChannelAtTheEnd) {
  folder_.write("leaks.cl", "#include \"dsp_edmamgr.h\"\n" + sourceWith("if (i == 0) EdmaMgr_alloc(1);"));
  EXPECT_THAT(check("--device dsp check-client leaks.cl"),
              FieldsAre(1, StartsWith("<source>:4:15: error: the EDMA channel that is allocated here is never freed\n"
                                      "    4 |")));
}

TEST_F(CheckCommand, FollowsAKernelIntoPlainC) {
  folder_.write("get.c", "int get(const int* p) {\n  return *p;\n}\n");
  const auto checkWith = [&](const std::string& wait) {
    folder_.write("dma.cl", "#include \"dsp_edmamgr.h\"\nint get(const int* p);\n" +
                                sourceWith("local int tile[1]; if (i != 0) return; EdmaMgr_Handle h = EdmaMgr_alloc(1);"
                                           "EdmaMgr_copy1D1D(h, (void*)data, (void*)tile, 4);" +
                                           wait + "data[1] = get((int*)tile); EdmaMgr_free(h);"));
    return shell(
        "cl6x get.c && clocl dma.cl get.obj && mv dma.out dma.bin && lockstep check --device dsp check-client dma.bin");
  };
  EXPECT_THAT(checkWith(""), FieldsAre(1, AllOf(HasSubstr("get.c:2:10: error: read of 4 bytes"),
                                                HasSubstr("note: 'get' is called here"))));
  EXPECT_THAT(checkWith("EdmaMgr_wait(h);"), FieldsAre(0, "lockstep check: no faults\n"));
}

TEST_F(CheckCommand, ChoosesChecks) {
  folder_.write("race.cl", sourceWith("data[0] = i;"));
  EXPECT_THAT(check("check-client race.cl"), FieldsAre(1, HasSubstr("data race")));
  EXPECT_TRUE(results()["reports"].at(0).contains("other"));
  EXPECT_THAT(check("--only bounds,api check-client race.cl leak"), FieldsAre(0, "lockstep check: no faults\n"));
  EXPECT_EQ(check("--skip races check-client race.cl").status, 0);
  EXPECT_THAT(check("--only typo check-client"), FieldsAre(Ne(0), HasSubstr("typo not in")));
}

TEST_F(CheckCommand, OffersTheCpuAsAGpuAndRefusesARealOne) {
  EXPECT_EQ(check("check-client gpu").status, 0);
  EXPECT_THAT(check("--device cpu check-client gpu"), FieldsAre(4, HasSubstr("no faults, 1 warning")));
  EXPECT_THAT(check("--device cpu,gpu:0 check-client"), FieldsAre(1, HasSubstr("cannot be checked on a GPU")));
}

TEST_F(CheckCommand, SaysHowToGetLinesForABinary) {
  ASSERT_EQ(shell("check-client save=bad.cl").status, 0);
  EXPECT_THAT(check("check-client saved.bin"), FieldsAre(1, AllOf(HasSubstr("argument 'data'"), HasSubstr("with -g"))));
}

TEST_F(CheckCommand, RefusesAJsonFileBeforeTheRun) {
  EXPECT_THAT(shell("lockstep check --json no/such.json echo ran"),
              FieldsAre(1, "lockstep: cannot write no/such.json: No such file or directory\n"));
}

}  // namespace
}  // namespace lockstep::test
