#include "check/fixture/check_session.hpp"

namespace lockstep::test {
namespace {

using namespace testing;

TEST_F(CheckTest, FollowsCxxReferencesAndNamesItsVariables) {
  const Kernel test = kernel(R"(namespace tables { struct Filled { Filled() : values{1, 2} {} int values[2]; } filled; }
    template <class T> T fetch(const T* values, int i) { return values[i]; }
    kernel void k(global int* out, int i, int j) {
      local int tile[2];
      tile[0] = 1;
      *out = fetch<int>(tables::filled.values, i) + [&](int at) { return tile[at]; }(j);
    })",
                             "-cl-std=CLC++2021");
  const auto out = zeros<int>(1);
  run(test, {.global = {1}}, out, 1, 0);
  EXPECT_THAT(takeFindings(), IsEmpty());
  EXPECT_THAT(read(out), ElementsAre(3));
  run(test, {.global = {1}}, out, 2, 2);
  EXPECT_THAT(takeFindings(), UnorderedElementsAre(AllOf(isFault("out-of-bounds", 2), says("'tables::filled'")),
                                                   AllOf(isFault("out-of-bounds", 6), says("'tile'"))));
}

}  // namespace
}  // namespace lockstep::test
