#include "tools/observed_run.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <map>
#include <memory>
#include <system_error>

#include "core/file_descriptor.hpp"
#include "protocol/record_file.hpp"
#include "tools/commands.hpp"

namespace lockstep::tools {
namespace {

constexpr std::array kPassedOn{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
/// A shell adds this to the number of a fatal signal.
constexpr int kSignalStatus = 128;

std::atomic<pid_t> runningChild = 0;

[[noreturn]] void failTo(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), "cannot " + what);
}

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

/// By process id, with which each name starts.
std::multimap<int, std::filesystem::path> filesIn(const std::string& folder) {
  std::multimap<int, std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    files.emplace(std::stoi(entry.path().filename()), entry.path());
  }
  return files;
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

RecordFolder::RecordFolder() : path_(absolute(std::filesystem::temp_directory_path() / "lockstep-XXXXXX")) {
  if (mkdtemp(path_.data()) == nullptr) failTo("make the folder " + path_);
}

RecordFolder::~RecordFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void RecordFolder::awaitWriters() const {
  for (const auto& [processId, path] : filesIn(path_)) {
    const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file || flock(file.get(), LOCK_EX | LOCK_NB) == 0) continue;
    std::cerr << "lockstep: waiting for process " << processId << " and its forks to end; Ctrl-C stops the wait\n";
    if (flock(file.get(), LOCK_EX) != 0) return;
  }
}

bool RecordFolder::read(const std::function<void(const Record&)>& visit) const {
  bool isWhole = true;
  uint32_t index = 0;
  for (const auto& [processId, path] : filesIn(path_)) {
    const size_t bytes = file_size(path);
    if (bytes == 0) continue;
    const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    void* mapped = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, file.get(), 0);
    if (mapped == MAP_FAILED) failTo("read " + path.string());
    const std::shared_ptr<void> mapping(mapped, [bytes](void* start) { munmap(start, bytes); });
    for (std::string_view rest(static_cast<const char*>(mapped), bytes); rest.size() >= sizeof(RecordHeader);) {
      const RecordHeader header = *reinterpret_cast<const RecordHeader*>(rest.data());
      if (recordBytes(header.payloadBytes) > rest.size()) break;
      if (header.kind == kRecordsLost) {
        isWhole = false;
      } else if (header.kind != 0) {
        visit({index, processId, header.kind, rest.substr(sizeof header, header.payloadBytes)});
      }
      rest.remove_prefix(recordBytes(header.payloadBytes));
    }
    ++index;
  }
  return isWhole;
}

}  // namespace lockstep::tools
