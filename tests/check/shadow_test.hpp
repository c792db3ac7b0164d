// For the tests of the shadow memory, which run in both tiers and with a gang of one.
#pragma once

#include "check/fixture/check_session.hpp"

namespace lockstep::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class ShadowTest : public testing::TestWithParam<std::string>, public CheckSession {
 protected:
  static constexpr size_t kInts = 1024;

  Kernel build(const std::string& source, const std::string& options = "") const {
    return kernel(source, "-cl-std=CL2.0 -lockstep-codegen=" + GetParam() + ' ' + options);
  }

  template <typename... Arguments>
  std::vector<Finding> launch(cl_kernel kernel, const Range& range, const Arguments&... arguments) const {
    run(kernel, range, arguments...);
    return takeFindings();
  }

  /// Runs `body`, which starts on line 1, in groups of 64. `a` and `b` are zeros; `tile` is local; `g` and `t` are ids.
  std::vector<Finding> findingsIn(const std::string& body, size_t groups = 4, const std::string& options = "") const {
    const std::string start =
        "kernel void k(global int* a, global int* b) {"
        " local int tile[64]; const int g = get_global_id(0), t = get_local_id(0); ";
    return launch(build(start + body + "\n}", options), {{64 * groups}, {64}}, zeros<int>(kInts), zeros<int>(kInts));
  }

  /// `body` has the fault if FAULT is 1, and is correct if it is 0.
  void expectOnlyWithFault(const std::string& body, const testing::Matcher<Finding>& fault, size_t groups = 4) const {
    EXPECT_THAT(findingsIn(body, groups, "-DFAULT=1"), ElementsAre(fault)) << body;
    EXPECT_THAT(findingsIn(body, groups, "-DFAULT=0"), IsEmpty()) << body;
  }
};

inline auto shadowVariants() {
  return testing::Values("tier=quick", "tier=tuned", "tier=quick,gang=1x1x1");
}

}  // namespace lockstep::test
