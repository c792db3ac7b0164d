#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "compiler/requests.hpp"
#include "protocol/framing.hpp"
#include "protocol/serialization.hpp"

namespace lockstep::test {
namespace {

constexpr const char* kKernel = "kernel void k(global float* a) { a[get_global_id(0)] = exp(*a); }";

std::string repeated(const std::string& text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

/// Keeps the preprocessor busy for ages, in little memory.
std::string endlessSource() {
  std::string source = "#define M0\n";
  for (int level = 1; level <= 50; ++level) {
    source += "#define M" + std::to_string(level) + repeated(" M" + std::to_string(level - 1), 2) + "\n";
  }
  return source + "M50";
}

class Server : public testing::Test {
 protected:
  Server() {
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    std::string path = compilerPath();
    std::string mode = "serve";
    const std::array<char*, 3> arguments{path.data(), mode.data(), nullptr};
    EXPECT_EQ(posix_spawn(&process_, path.c_str(), &actions, nullptr, arguments.data(), nullptr), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
  }

  ~Server() override {
    close(socket_);
    int status = -1;
    waitpid(process_, &status, 0);
    EXPECT_EQ(status, 0) << "closing the socket must end the compiler";
  }

  void send(const Request& request) const { ASSERT_TRUE(sendFrame(socket_, serialize(request))); }

  template <class AnyRequest>
  typename AnyRequest::Reply ask(const AnyRequest& request) const {
    send(request);
    return deserialize<typename AnyRequest::Reply>(receiveFrame(socket_).value()).value();
  }

  void buildDistinctVariants(int first, int count) const {
    for (int index = first; index < first + count; ++index) {
      const ProgramReply program = ask(buildRequest(kKernel, "-Da=name" + std::to_string(index)));
      ASSERT_FALSE(ask(CpuVariantRequest{.binary = program.binary, .kernel = "k"}).sharedObject.empty());
    }
  }

  size_t residentBytes() const {
    size_t pages = 0;
    std::ifstream("/proc/" + std::to_string(process_) + "/statm") >> pages >> pages;
    return pages * getpagesize();
  }

 private:
  pid_t process_ = 0;
  int socket_ = -1;
};

TEST_F(Server, AnswersManyRequestsWithoutGrowing) {
  buildDistinctVariants(0, 10);
  const size_t settled = residentBytes();
  buildDistinctVariants(10, 100);
  EXPECT_LT(residentBytes(), settled + (4 << 20));
}

TEST_F(Server, CompilesDeepNesting) {
  EXPECT_THAT(ask(buildRequest("kernel void k(global int* a) { *a = " + repeated("- ", 10000) + "*a; }")), builds());
  EXPECT_THAT(ask(buildRequest("constant int v = " + repeated("(", 5000) + "1" + repeated(")", 5000) + ";")),
              failsWith("nesting level"));
}

TEST_F(Server, OutlivesAStackOverflow) {
  const ProgramReply reply = ask(buildRequest("constant int v = " + repeated("!", 1000000) + "1;"));
  EXPECT_THAT(reply, failsWith("ran out of memory or stack"));
  EXPECT_FALSE(reply.cacheable);
  EXPECT_THAT(ask(buildRequest(kKernel)), buildsSilently());
}

TEST_F(Server, EndsInMidCompileWhenTheSocketCloses) {
  EXPECT_THAT(ask(buildRequest(kKernel)), builds());
  send(buildRequest(endlessSource()));
}

}  // namespace
}  // namespace lockstep::test
