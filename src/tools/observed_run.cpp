#include "tools/observed_run.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <iostream>

#include "core/file_descriptor.hpp"
#include "tools/commands.hpp"

namespace lockstep::tools {
namespace {

constexpr std::array kPassedOn{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
/// A shell adds this to the number of a fatal signal.
constexpr int kSignalStatus = 128;

std::atomic<pid_t> runningChild = 0;

/// A terminal's signal has reached the child too.
void passOn(int signal, siginfo_t* info, void* /*context*/) {
  const pid_t child = runningChild;
  if (child != 0 && info->si_code != SI_KERNEL && info->si_pid != child) kill(child, signal);
}

[[noreturn]] void becomeChild(std::vector<std::string> words, int failurePipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    becomeProgram(std::move(words));
  } catch (const CLI::RuntimeError& error) {
    const char status = static_cast<char>(error.get_exit_code());
    _exit(write(failurePipe, &status, 1) == 1 ? status : EXIT_FAILURE);
  }
}

}  // namespace

Ending runToEnd(std::vector<std::string> words) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) failTo("make a pipe");
  const FileDescriptor failures(ends[0]);
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child > 0) {
    runningChild = child;
    struct sigaction action{};
    action.sa_sigaction = passOn;
    action.sa_flags = SA_SIGINFO;
    for (const int signal : kPassedOn) sigaction(signal, &action, nullptr);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (child == 0) becomeChild(std::move(words), ends[1]);
  close(ends[1]);
  if (child < 0) failTo("start a process");

  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) failTo("wait for the program");
  runningChild = 0;
  if (char failure = 0; read(failures.get(), &failure, 1) == 1) throw CLI::RuntimeError(failure);
  return WIFSIGNALED(status) ? Ending{kSignalStatus + WTERMSIG(status), WTERMSIG(status)} : Ending{WEXITSTATUS(status)};
}

void leaveAs(Ending ending) {
  std::cout.flush();
  if (ending.signal != 0) {
    // A core of this process would overwrite the program's.
    const rlimit noCore{};
    setrlimit(RLIMIT_CORE, &noCore);
    std::signal(ending.signal, SIG_DFL);
    std::raise(ending.signal);
  }
  std::exit(ending.status);
}

}  // namespace lockstep::tools
