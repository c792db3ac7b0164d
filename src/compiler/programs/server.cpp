#include "compiler/programs/server.hpp"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/thread.h>
#include <malloc.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "compiler/codegen/build_variant.hpp"
#include "compiler/frontend/build_program.hpp"
#include "compiler/spirv/spirv_module.hpp"
#include "protocol/framing.hpp"
#include "protocol/serialization.hpp"

namespace lockstep {
namespace {

constexpr int kSocket = STDIN_FILENO;
/// Clang and LLVM recurse as deeply as the source nests. Only the pages that get used cost memory.
constexpr unsigned kStackBytes = 256U << 20;
constexpr int kHeapStepBytes = 16 << 20;

char** programArguments = nullptr;
/// Made ready before each request: after a crash the heap cannot be trusted.
std::string crashReply;
std::string (*failureReply)(const std::string& log) = nullptr;

template <class Reply>
std::string serializedFailure(const std::string& log) {
  Reply reply;
  reply.log = log;
  if constexpr (std::is_same_v<Reply, ProgramReply>) reply.cacheable = false;
  return serialize(reply);
}

/// Ends the request in hand, and replaces the process so that the client's next one finds it healthy.
[[noreturn]] void replyAndRestart(std::string_view reply) {
  if (sendFrame(kSocket, reply)) execv("/proc/self/exe", programArguments);
  _exit(EXIT_FAILURE);
}

void catchCrashes() {
  static std::array<char, size_t{1} << 16> handlerStack;
  const stack_t stack{.ss_sp = handlerStack.data(), .ss_size = handlerStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = [](int) { replyAndRestart(crashReply); };
  action.sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESETHAND;
  sigset_t crashes;
  sigemptyset(&crashes);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT}) {
    sigaction(signal, &action, nullptr);
    sigaddset(&crashes, signal);
  }
  pthread_sigmask(SIG_UNBLOCK, &crashes, nullptr);
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    replyAndRestart(failureReply("internal compiler error: " + std::string(reason) + "\n"));
  });
}

template <class AnyRequest>
std::string serializedAnswer(const AnyRequest& request) {
  failureReply = serializedFailure<typename AnyRequest::Reply>;
  crashReply = failureReply("error: the compiler crashed, or ran out of memory or stack\n");
  return serialize(answer(request));
}

[[noreturn]] void answerRequests() {
  catchCrashes();
  while (const auto frame = receiveFrame(kSocket)) {
    const auto request = deserialize<Request>(*frame);
    if (!request) _exit(EXIT_FAILURE);
    if (!sendFrame(kSocket, std::visit([](const auto& any) { return serializedAnswer(any); }, *request))) break;
  }
  _exit(EXIT_SUCCESS);
}

/// The socket alone does not tell: a forked child of the client keeps it open.
void waitUntilClientIsGone() {
  ucred client{};
  socklen_t size = sizeof client;
  getsockopt(kSocket, SOL_SOCKET, SO_PEERCRED, &client, &size);
  const auto process = static_cast<int>(syscall(SYS_pidfd_open, client.pid, 0));
  std::array<pollfd, 2> signs{{{.fd = kSocket, .events = POLLRDHUP}, {.fd = process, .events = POLLIN}}};
  while (poll(signs.data(), signs.size(), -1) < 0 && errno == EINTR) continue;
}

}  // namespace

void serve(char** arguments) {
  programArguments = arguments;
  // A thread's own heap would grow by a system call for every few pages.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, kHeapStepBytes);
  llvm::thread(std::optional(kStackBytes), answerRequests).detach();
  waitUntilClientIsGone();
  _exit(EXIT_SUCCESS);
}

}  // namespace lockstep
