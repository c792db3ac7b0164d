#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "support/environment.hpp"

namespace lockstep::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using testing::Pair;

constexpr const char* kPlanted = R"(kernel void planted(global int* p) {
  int i = get_global_id(0);
  int x = p[p[i] + 100];
  for (int n = p[i + 200]; n > 0; --n) x = x * x + n;
  p[i + 300] = x;
})";

std::string shellWord(const std::string& text) {
  return "'" + text + "'";
}

class Profile : public testing::Test {
 protected:
  /// Profiles a command, in which $CLIENT is the client. Keeps the report and the trace.
  CommandResult run(const std::string& command, const std::string& setup = "") {
    const std::string build = buildFolder();
    const CommandResult result = runShell(
        "cd " + shellWord(folder_.path()) + " && mkdir -p tmp && export TMPDIR=tmp XDG_CACHE_HOME=\"$PWD\" CLIENT=" +
        shellWord(build + "/tests/bin/profile-test-client") + " LOCKSTEP=" + shellWord(build + "/bin/lockstep") +
        " LD_LIBRARY_PATH=" + shellWord(build + "/tests/mock-cuda") + " LOCKSTEP_DEVICES=cpu && " + setup +
        " \"$LOCKSTEP\" profile --json report --trace trace " + command);
    report_ = json::parse(std::ifstream(folder_.path() + "/report"), nullptr, false);
    trace_ = json::parse(std::ifstream(folder_.path() + "/trace"), nullptr, false);
    EXPECT_TRUE(std::filesystem::is_empty(folder_.path() + "/tmp"));
    return result;
  }

  json& kernel(const std::string& name) {
    for (json& each : report_.at("kernels")) {
      if (each.at("name") == name) return each;
    }
    throw std::runtime_error("no kernel " + name + " in " + report_.dump());
  }

  std::map<std::string, int> bytesByCommand() {
    std::map<std::string, int> bytes;
    for (const auto& each : report_.at("commands").items()) bytes[each.key()] = each.value().at("bytes");
    return bytes;
  }

  std::vector<std::pair<std::string, int>> remarksOn(const std::string& name) {
    std::vector<std::pair<std::string, int>> remarks;
    for (const json& remark : kernel(name).at("remarks")) remarks.emplace_back(remark.at("kind"), remark.at("line"));
    return remarks;
  }

  /// Those of that name, after a check of all.
  std::vector<json> slices(const std::string& name) {
    std::map<int64_t, int64_t> freeFrom;
    std::vector<json> found;
    for (const json& event : trace_.at("traceEvents")) {
      if (event.at("name") == "thread_name") freeFrom[event.at("tid")] = 0;
      if (event.at("ph") != "X") continue;
      const auto nanoseconds = [&](const char* key) { return std::llround(1000 * event.at(key).get<double>()); };
      EXPECT_GE(nanoseconds("ts"), freeFrom.at(event.at("tid")));
      EXPECT_LE(nanoseconds("ts") + nanoseconds("dur"), report_.at("wall_ns").get<int64_t>());
      freeFrom[event.at("tid")] = nanoseconds("ts") + nanoseconds("dur");
      if (event.at("name") == name) found.push_back(event);
    }
    return found;
  }

  TemporaryFolder folder_;
  json report_;
  json trace_;
};

class OnDevice : public Profile, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Profile, OnDevice, testing::Values("cpu", "dsp", "gpu"));

TEST_P(OnDevice, CountsLaunchesAndTheirBytes) {
  const CommandResult result = run("--device " + GetParam() + " \"$CLIENT\" pipeline 2>/dev/null | cat");
  EXPECT_EQ(result.output, "256\n");
  ASSERT_EQ(report_["kernels"].size(), 2);
  json& produce = kernel("produce");
  EXPECT_THAT(produce["device"].get<std::string>(), testing::StrCaseEq(GetParam()));
  EXPECT_EQ(produce["launches"], 5);
  EXPECT_EQ(produce["variants"][0]["launches"], 5);
  EXPECT_EQ(produce["bytes_in"], 100 + 1024 + 5 * 12);
  EXPECT_EQ(produce["bytes_out"], 1024);
  EXPECT_GT(produce["compile_ns"], 0);
  EXPECT_EQ(kernel("inspect")["launches"], 2);
  EXPECT_EQ(kernel("inspect")["bytes_out"], 0);
  EXPECT_EQ(report_["programs"][0]["builds"], 1);

  std::vector<int64_t> times;
  for (const json& slice : slices("produce")) {
    EXPECT_EQ(slice["args"], json::parse(R"({"program": 1, "global": [32, 8], "local": [16, 2]})"));
    times.push_back(std::llround(1000 * slice["dur"].get<double>()));
  }
  ASSERT_EQ(times.size(), 5);
  std::ranges::sort(times);
  EXPECT_EQ(produce["median_ns"], times[2]);
  EXPECT_EQ(produce["total_ns"], std::reduce(times.begin(), times.end()));
  EXPECT_EQ(slices("build").size(), 1);
  EXPECT_EQ(slices("write buffer").at(0)["args"]["bytes"], 12);
}

TEST_P(OnDevice, CountsEveryLaunchOfManyThreads) {
  run("--device " + GetParam() + " \"$CLIENT\" threads 500");
  EXPECT_EQ(kernel("add")["launches"], 2000);
  EXPECT_EQ(slices("add").size(), 2000);
}

TEST_P(OnDevice, CountsFailedAndUnfinishedWorkApart) {
  const CommandResult result = run("--device " + GetParam() + " \"$CLIENT\" mishaps");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.output, HasSubstr("and 2 failed, 1 unfinished"));
  EXPECT_EQ(kernel("add")["launches"], 1);
  EXPECT_EQ(report_["programs"][1]["failed"], 1);
}

TEST_F(Profile, CountsTheBytesOfEachKindOfCommand) {
  std::map<std::string, int> expected{{"copy at creation", 3000},
                                      {"write buffer", 11},
                                      {"read buffer", 13},
                                      {"copy buffer", 17},
                                      {"fill buffer", 19},
                                      {"write buffer rect", 24},
                                      {"read buffer rect", 27},
                                      {"copy buffer rect", 35},
                                      {"map buffer", 23},
                                      {"unmap", 0},
                                      {"write image", 60},
                                      {"read image", 40},
                                      {"fill image", 56},
                                      {"copy image to buffer", 64},
                                      {"SVM fill", 29},
                                      {"SVM copy", 31},
                                      {"SVM map", 37},
                                      {"SVM unmap", 0}};
  run("\"$CLIENT\" transfers");
  EXPECT_EQ(bytesByCommand(), expected);
  expected["move to host"] = 23 + 37;
  expected["move to GPU"] = 23;
  run("--device gpu \"$CLIENT\" transfers");
  EXPECT_EQ(bytesByCommand(), expected);
}

TEST_F(Profile, CountsEdma) {
  run("--device dsp \"$CLIENT\" launches 3 " + shellWord(R"(#include "dsp_edmamgr.h"
      kernel void move(global char* p) {
        if (get_global_id(0) != 0) return;
        EdmaMgr_Handle h = __ocl_EdmaMgr_alloc_intrakernel(1);
        EdmaMgr_copy2D1D(h, (void*)p, (void*)(p + 1000), 7, 3, 10);
        EdmaMgr_wait(h);
        EdmaMgr_free(h);
      })"));
  EXPECT_EQ(kernel("move")["edma_bytes"], 63);
  EXPECT_EQ(report_["commands"]["EDMA"]["count"], 3);
}

TEST_F(Profile, OutlastsACrashAndNamesTheKernel) {
  EXPECT_EQ(run("\"$CLIENT\" crash").status, 128 + SIGSEGV);
  EXPECT_EQ(kernel("add")["launches"], 3);
  EXPECT_EQ(kernel("wild")["unfinished"], 1);
  EXPECT_EQ(slices("wild").at(0)["args"]["unfinished"], true);
}

TEST_F(Profile, PassesASignalOnAndStillReports) {
  EXPECT_EQ(run(R"(sh -c '"$CLIENT" launches 2; (kill $PPID); exec sleep 10')").status, 128 + SIGTERM);
  EXPECT_EQ(kernel("add")["launches"], 2);
}

TEST_F(Profile, FollowsForks) {
  run("\"$CLIENT\" forks");
  EXPECT_EQ(report_["processes"], 2);
  EXPECT_EQ(kernel("add")["launches"], 9);
}

TEST_F(Profile, TellsKernelsOfOneNameApartInAScript) {
  folder_.write("script", R"(cd /; "$CLIENT" launches 1; "$CLIENT" launches 2
      "$CLIENT" launches 4 'kernel void add(global int* p) {}'; LOCKSTEP_DEVICES=dsp "$CLIENT" launches 8)");
  run("sh script");
  std::map<int, std::string> devices;
  for (json& each : report_["kernels"]) devices[each["launches"]] = each["device"];
  EXPECT_THAT(devices, testing::ElementsAre(Pair(3, "CPU"), Pair(4, "CPU"), Pair(8, "DSP")));
}

TEST_F(Profile, FindsAGatherAndADivergentLoopWithAnyCache) {
  for (const bool isWarm : {false, true}) {
    const CommandResult result = run("\"$CLIENT\" launches 1 " + shellWord(kPlanted));
    EXPECT_EQ(kernel("planted")["variants"][0]["from_cache"], isWarm);
    EXPECT_THAT(remarksOn("planted"), testing::ElementsAre(Pair("gather", 3), Pair("divergent loop", 4)));
    EXPECT_THAT(result.output, HasSubstr("3 | int x = p[p[i] + 100];"));
  }
}

TEST_F(Profile, HasNoRemarksOnAPlainKernel) {
  run("\"$CLIENT\" launches 1");
  EXPECT_EQ(kernel("add")["remarks"], json::array());
}

TEST_F(Profile, FindsLinesInLinkedObjects) {
  run("\"$CLIENT\" linked");
  EXPECT_THAT(remarksOn("k"), Contains(Pair("gather", 2)));
}

TEST_F(Profile, GivesNoLinesFromAHeaderThatHasChanged) {
  folder_.write("planted.h", kPlanted);
  folder_.write("script", R"("$CLIENT" launches 1 '#include "planted.h"' -I. && echo >> planted.h)");
  EXPECT_THAT(run("sh script").output, HasSubstr("have changed or gone"));
  EXPECT_TRUE(kernel("planted")["remarks"].is_null());
}

TEST_F(Profile, RunsTheCodeThatAPlainRunHasCached) {
  run("\"$CLIENT\" launches 1", R"("$LOCKSTEP" run "$CLIENT" launches 1 &&)");
  EXPECT_EQ(kernel("add")["variants"][0]["from_cache"], true);
}

TEST_F(Profile, SaysWhatTunedCodeKnew) {
  run("\"$CLIENT\" pipeline", "LOCKSTEP_CODEGEN=tier=tuned");
  json& variant = kernel("produce")["variants"][0];
  EXPECT_EQ(variant["tier"], "tuned");
  EXPECT_THAT(variant["manner"].get<std::string>(), HasSubstr("at a time"));
  EXPECT_THAT(variant["compiled_for"].get<std::vector<std::string>>(), Contains("buffers that do not overlap"));
}

TEST_F(Profile, GivesEventsNoTimesThatTheirQueueLacks) {
  EXPECT_THAT(run("\"$CLIENT\" event-times").output, testing::StartsWith("-7\n"));
}

TEST_F(Profile, WritesJsonWhateverBytesNamesHold) {
  const std::string name = shellWord("./a\"\\\n\xff");
  run(name + " launches 1 'kernel void größe(global int* p) {}' '-DX=\"\xfe\"'", "cp \"$CLIENT\" " + name + " &&");
  EXPECT_EQ(trace_["traceEvents"][0]["args"]["name"], "a\"\\\n\uFFFD");
  EXPECT_EQ(slices("größe").size(), 1);
  EXPECT_EQ(report_["programs"][0]["options"], "-DX=\"\uFFFD\"");
}

TEST_F(Profile, SaysWhenRecordsFindNoRoom) {
  const CommandResult result = run(R"(sh -c 'ulimit -f 512; exec "$CLIENT" launches 10000')");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, HasSubstr("The counts are too low"));
}

TEST_F(Profile, HandlesProgramsThatAreMissingOrUseNoOpenCl) {
  EXPECT_EQ(run("./missing").status, 127);
  EXPECT_THAT(run("true").output, HasSubstr("no process made a queue"));
  EXPECT_EQ(trace_["traceEvents"], json::array());
}

}  // namespace
}  // namespace lockstep::test
