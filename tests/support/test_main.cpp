#include <gmock/gmock.h>

#include "support/environment.hpp"

int main(int argc, char** argv) {
  const lockstep::test::TemporaryFolder cache;
  lockstep::test::useThisBuild(cache);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
