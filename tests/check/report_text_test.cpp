#include "protocol/report_text.hpp"

#include <gmock/gmock.h>

namespace lockstep {
namespace {

using namespace testing;

/// With the caret under the first '@' of `line`.
std::string reportAt(const std::string& line) {
  const SourceLocation place{"a.cl", 7, static_cast<uint32_t>(line.find('@') + 1), "k", line};
  return formatReport({.message = "bad", .kernel = "k", .accesses = {{.action = "read", .chain = {place}}}});
}

std::string quoted(const std::string& shown, size_t caret) {
  return "    7 | " + shown + "\n      | " + std::string(caret, ' ') + "^\n";
}

TEST(ReportText, ReadsLikeACompilers) {
  const Report report{
      .message = "data race",
      .kernel = "k",
      .accesses = {{"write", {{"a.h", 2, 3, "put", "  *p = 1;"}, {"a.cl", 9, 1, "k", "put(p);"}}, {5, 0, 0}, {1, 0, 0}},
                   {"read", {{"a.cl", 8, 5, "k", "x = *p;"}}, {1, 0, 0}}},
      .relation = "it conflicts with this read"};
  EXPECT_EQ(formatReport(report), R"(a.h:2:3: error: data race
    2 |   *p = 1;
      |   ^
  in kernel 'k', work-item (5, 0, 0) of group (1, 0, 0)
a.cl:9:1: note: 'put' is called here
    9 | put(p);
      | ^
a.cl:8:5: note: it conflicts with this read by work-item (1, 0, 0) of group (0, 0, 0)
    8 | x = *p;
      |     ^
)");
}

TEST(ReportText, TheCaretFollowsTheTerminalsColumns) {
  EXPECT_THAT(reportAt("a\tb\t@"), HasSubstr(quoted("a       b       @", 16)));
  EXPECT_THAT(reportAt("/*é数据*/@"), HasSubstr(quoted("/*é数据*/@", 9)));
  EXPECT_THAT(reportAt("\xFF\x1B@\xE6"), HasSubstr(quoted("<FF><1B>@<E6>", 8)));
}

TEST(ReportText, ALongLineIsCutAroundTheCaret) {
  const std::string far(5000, 'x');
  const std::string near(80, 'x');
  EXPECT_THAT(reportAt(far + '@' + far), HasSubstr(quoted("..." + near + '@' + near.substr(1) + "...", 83)));
  EXPECT_THAT(reportAt('@' + far), HasSubstr(quoted('@' + near + near.substr(1) + "...", 0)));
}

}  // namespace
}  // namespace lockstep
