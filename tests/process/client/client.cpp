// An application for the process tests. Its one argument names a scenario, which prints what it has seen.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <thread>

#include "support/session.hpp"

namespace lockstep::test {
namespace {

namespace fs = std::filesystem;

std::string contentsOf(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

/// Zombies included.
std::vector<pid_t> children() {
  std::vector<pid_t> ids;
  const std::string parentLine = "\nPPid:\t" + std::to_string(getpid()) + '\n';
  for (const fs::path& process : fs::directory_iterator("/proc")) {
    const pid_t id = std::strtol(process.filename().c_str(), nullptr, 10);
    if (id > 0 && contentsOf(process / "status").find(parentLine) != std::string::npos) ids.push_back(id);
  }
  return ids;
}

void waitForCompilersToGo() {
  while (!children().empty()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

size_t descriptorCount() {
  return std::ranges::distance(fs::directory_iterator("/proc/self/fd"));
}

std::string sourceThatAdds(int value) {
  return "kernel void add(global int* p) { p[get_global_id(0)] += " + std::to_string(value) + "; }";
}

int resultOf(const Session& session, cl_kernel kernel, int launches = 1) {
  const auto data = session.zeros<int>(64);
  for (int i = 0; i < launches; ++i) session.run(kernel, {.global = {64}}, data);
  return session.read(data).back();
}

int buildAndRun(const Session& session, int value) {
  return resultOf(session, session.buildKernel(sourceThatAdds(value)));
}

void runTwoKernels(const Session& session) {
  const Kernel first = session.buildKernel(sourceThatAdds(1));
  std::cout << "results " << resultOf(session, first) << ' ' << buildAndRun(session, 2) << '\n';
}

void createKernelOnly(const Session& session) {
  const Kernel kernel = Session::createKernel(session.buildProgram(sourceThatAdds(1)), "add");
  waitForCompilersToGo();
  std::cout << "result " << resultOf(session, kernel) << '\n' << children().size() << " compilers\n";
}

void reportCompilers(const Session& session) {
  static volatile std::sig_atomic_t anyEnded = 0;
  std::signal(SIGCHLD, [](int) { anyEnded = 1; });
  runTwoKernels(session);
  std::cout << (children().empty() && anyEnded == 0 ? "no compiler ran\n" : "a compiler ran\n");
}

/// Launches until the compilers have nothing left to do and have gone.
void runUntilTuned(const Session& session) {
  const Kernel kernel = session.buildKernel(sourceThatAdds(1));
  int launches = 0;
  do {
    resultOf(session, kernel, 1000);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    launches += 1000;
  } while (!children().empty() || launches < 20'000);
}

void exitWhileTuning(const Session& session) {
  const Kernel kernel = session.buildKernel(sourceThatAdds(1));
  const auto isTuning = [] {
    return std::ranges::any_of(fs::directory_iterator("/proc/self/task"), [](const fs::path& thread) {
      return contentsOf(thread / "comm") == "lockstep-build\n";
    });
  };
  for (int i = 0; i < 2000 && !isTuning(); ++i) resultOf(session, kernel, 100);
  for (const pid_t child : children()) std::cout << child << '\n';
}

void leaveNothingBehind(const Session& session) {
  const size_t descriptors = descriptorCount();
  runTwoKernels(session);
  while (!children().empty() || descriptorCount() != descriptors)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  const std::string cache = std::string(std::getenv("XDG_CACHE_HOME")) + "/lockstep/";
  std::cout << (contentsOf("/proc/self/maps").find(cache) == std::string::npos ? "code unloaded\n"
                                                                               : "code still loaded\n");
}

void killAndReapIdleCompiler(const Session& session) {
  buildAndRun(session, 3);
  for (const pid_t child : children()) kill(child, SIGKILL);
  while (wait(nullptr) > 0) continue;
  runTwoKernels(session);
}

/// Repeats `attempt` with new values, while compilers get killed, until it returns an error.
cl_int failUnderFire(const std::function<cl_int(int)>& attempt) {
  const std::jthread killer([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      for (const pid_t child : children()) kill(child, SIGKILL);
    }
  });
  cl_int status = CL_SUCCESS;
  for (int value = 100; status == CL_SUCCESS; ++value) status = attempt(value);
  return status;
}

void killDuringBuild(const Session& session) {
  Program program;
  std::cout << "status " << failUnderFire([&](int value) {
    program = session.createProgram(sourceThatAdds(value));
    return clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
  }) << '\n' << session.buildLog(program);
  runTwoKernels(session);
}

void killDuringLaunch(const Session& session) {
  // Each kind of sampler needs a variant of its own.
  const Kernel kernel = session.buildKernel("kernel void f(global int* p, sampler_t s) { *p = 5; }");
  const auto data = session.zeros<int>(1);
  std::cout << "status " << failUnderFire([&](int value) {
    const Sampler sampler(clCreateSampler(session.context(), CL_TRUE, CL_ADDRESS_NONE + value % 5,
                                          CL_FILTER_NEAREST + value % 2, nullptr));
    setArguments(kernel, data, sampler);
    return session.enqueue(kernel, {.global = {1}});
  }) << '\n';
  session.run(kernel, {.global = {1}});
  std::cout << "result " << session.read(data)[0] << '\n';
}

void buildInForkedChild(const Session& session) {
  buildAndRun(session, 3);
  const pid_t child = fork();
  if (child == 0) _exit(buildAndRun(Session(), 4));
  int status = 0;
  waitpid(child, &status, 0);
  std::cout << "child " << WEXITSTATUS(status) << '\n';
  runTwoKernels(session);
}

}  // namespace
}  // namespace lockstep::test

int main(int argc, char** argv) {
  using namespace lockstep::test;
  const std::map<std::string, void (*)(const Session&)> scenarios{
      {"run", reportCompilers},        {"create", createKernelOnly},      {"tune", runUntilTuned},
      {"exit", exitWhileTuning},       {"idle", leaveNothingBehind},      {"reap", killAndReapIdleCompiler},
      {"kill-build", killDuringBuild}, {"kill-launch", killDuringLaunch}, {"fork", buildInForkedChild}};
  scenarios.at(argc > 1 ? argv[1] : "")(Session());
}
