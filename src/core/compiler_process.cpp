#include "core/compiler_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "protocol/framing.hpp"

namespace lockstep {
namespace {

/// Starts the compiler with `socket` as its input, and with none of the application's other descriptors but stderr.
/// It gets no environment either, so that nothing outside the cache's key can change its output. Returns an errno.
int spawn(std::string program, int socket, pid_t& id) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

  // In a process group of its own, it survives a Ctrl-C that the application handles.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);

  std::string command = "serve";
  const std::array<char*, 3> arguments{program.data(), command.data(), nullptr};
  const std::array<char*, 1> environment{nullptr};
  const int error = posix_spawn(&id, program.c_str(), &actions, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

CompilerProcess::CompilerProcess(const std::string& program) {
  const auto failure = [&](int error) {
    return CompilerFailure("cannot start " + program + ": " + std::generic_category().message(error));
  };
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw failure(errno);
  socket_ = FileDescriptor(ends[0]);
  const FileDescriptor childEnd(ends[1]);
  if (const int error = spawn(program, childEnd.get(), id_)) throw failure(error);
}

CompilerProcess::~CompilerProcess() {
  reap();
}

std::string CompilerProcess::exchange(std::string_view request, const std::stop_token& stop) {
  const std::stop_callback interrupt(stop, [this] { shutdown(socket_.get(), SHUT_RDWR); });
  if (sendFrame(socket_.get(), request)) {
    if (auto reply = receiveFrame(socket_.get())) return std::move(*reply);
  }
  throw CompilerFailure("the compiler process ended before it had finished" + reap());
}

bool CompilerProcess::hasEnded() const {
  pollfd watched{.fd = socket_.get(), .events = POLLIN};
  return poll(&watched, 1, 0) > 0;
}

void CompilerProcess::disown() {
  socket_ = {};
  id_ = 0;
}

std::string CompilerProcess::reap() {
  const pid_t id = std::exchange(id_, 0);
  if (id == 0) return {};
  int status = 0;
  // If the application has reaped our child, its id may belong to a stranger by now.
  pid_t reaped = waitpid(id, &status, WNOHANG);
  if (reaped == 0) {
    kill(id, SIGKILL);
    do reaped = waitpid(id, &status, 0);
    while (reaped < 0 && errno == EINTR);
  }
  if (reaped != id) return {};
  return WIFSIGNALED(status) ? ": killed by signal " + std::to_string(WTERMSIG(status))
                             : ": exit status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace lockstep
