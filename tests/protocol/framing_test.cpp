#include "protocol/framing.hpp"

#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <thread>

#include "protocol/messages.hpp"
#include "protocol/serialization.hpp"

namespace lockstep {
namespace {

class Framing : public testing::Test {
 protected:
  Framing() { socketpair(AF_UNIX, SOCK_STREAM, 0, ends_.data()); }
  ~Framing() override {
    for (const int end : ends_) close(end);
  }

  std::array<int, 2> ends_{};
};

TEST_F(Framing, FramesArriveWholeAndInOrder) {
  const std::string large(3 << 20, 'x');
  const std::jthread sender([&] { EXPECT_TRUE(sendFrame(ends_[0], large) && sendFrame(ends_[0], "")); });
  EXPECT_TRUE(receiveFrame(ends_[1]) == large);
  EXPECT_EQ(receiveFrame(ends_[1]), "");
}

TEST_F(Framing, ALostPeerIsAResultAndNoSignal) {
  const uint64_t promised = 100;
  ASSERT_EQ(write(ends_[0], &promised, sizeof promised), 8);
  shutdown(ends_[0], SHUT_RDWR);
  EXPECT_FALSE(receiveFrame(ends_[1]));
  EXPECT_FALSE(sendFrame(ends_[1], "anyone there?"));
}

TEST(Serialization, ARequestKeepsItsKindAndFields) {
  const CpuVariantRequest sent{"binary", "kernel", {Tier::Tuned, 2, kNarrowIds, {{8, 64}}, {8, 16, 2}}, {"name", "+a"}};
  const std::string bytes = serialize(Request(sent));
  const auto received = std::get<CpuVariantRequest>(deserialize<Request>(bytes).value());
  EXPECT_EQ(received.spec, sent.spec);
  EXPECT_EQ(received.cpu.features, "+a");
  EXPECT_FALSE(deserialize<Request>(bytes.substr(0, bytes.size() - 1)));
  EXPECT_FALSE(deserialize<Request>(bytes + "more"));
}

}  // namespace
}  // namespace lockstep
