#include "differential/runner.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

#include "differential/checker.hpp"
#include "differential/generator/text.hpp"
#include "differential/launch.hpp"
#include "support/environment.hpp"

namespace lockstep::differential {

namespace {

constexpr unsigned kPatienceSeconds = 120;

std::string contentsOf(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

[[noreturn]] void runChild(const Scenario& scenario, const KernelText& kernel, const Target& target,
                           const test::TemporaryFolder& folder) {
  alarm(kPatienceSeconds);
  test::useThisBuild(folder);
  setenv("LOCKSTEP_CODEGEN", target.codegen.c_str(), 1);
  if (!target.library.empty()) {
    setenv("OCL_ICD_VENDORS", target.library.c_str(), 1);
    // Oclgrind then also checks the generator: it prints each race and each access out of bounds.
    setenv("OCLGRIND_DATA_RACES", "1", 1);
    setenv("OCLGRIND_MAX_ERRORS", "1000", 1);
    if (scenario.fault == Fault::UnwrittenRead) setenv("OCLGRIND_UNINITIALIZED", "1", 1);
    // Its interpreter takes the wrong case once the optimizer has narrowed a switch to a few bits.
    setenv("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable", 1);
    setenv("OCLGRIND_LOCAL_MEM_SIZE", "65536", 1);
  }
  if (std::freopen((folder.path() + "/messages").c_str(), "w", stderr) == nullptr) _exit(EXIT_FAILURE);
  try {
    if (target.checked) becomeChecker(scenario, kernel, folder);
    folder.write("outputs", launch(scenario, kernel, target.spirv));
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
  }
  std::fflush(stderr);
  _exit(EXIT_SUCCESS);
}

/// The start of a message without its numbers, which change as lines are deleted.
std::string kindOf(std::string messages) {
  constexpr size_t kTellingLength = 72;
  std::erase_if(messages, [](char c) { return std::isdigit(c) != 0 || c == '\n'; });
  return messages.substr(0, kTellingLength);
}

/// Leaves the outputs and the messages in the folder. Fails if the kernel does not get to its end.
std::optional<Failure> run(const Scenario& scenario, const KernelText& kernel, const Target& target,
                           const test::TemporaryFolder& folder) {
  std::filesystem::remove(folder.path() + "/outputs");
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) runChild(scenario, kernel, target, folder);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) throw std::system_error(errno, std::generic_category(), "fork");
  const std::string messages = contentsOf(folder.path() + "/messages");
  if (WIFSIGNALED(status)) {
    return Failure{target, WTERMSIG(status) == SIGALRM ? "no result in time" : strsignal(WTERMSIG(status)), messages};
  }
  if (!std::filesystem::exists(folder.path() + "/outputs")) return Failure{target, kindOf(messages), messages};
  return std::nullopt;
}

/// A legal kernel gives a checker nothing to find, and a platform nothing to say.
std::optional<Failure> runSilently(const Scenario& scenario, const KernelText& kernel, const Target& target,
                                   const test::TemporaryFolder& folder) {
  if (std::optional<Failure> failure = run(scenario, kernel, target, folder)) return failure;
  const std::string messages = contentsOf(folder.path() + "/messages");
  const bool silent = target.checked ? checkerFindings(folder).empty() : messages.empty();
  if (silent) return std::nullopt;
  return Failure{target, kindOf(messages), messages};
}

/// The bits of one scalar. All NaNs count as one, because their sign and payload are unspecified.
uint64_t bitsAt(const std::string& bytes, size_t at, Type type) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[at], type.scalarBytes);
  const uint64_t sign = uint64_t{1} << (8 * type.scalarBytes - 1);
  const uint64_t infinity = type.scalarBytes == 2 ? 0x7C00 : type.scalarBytes == 4 ? 0x7F800000 : 0x7FF0000000000000;
  return type.isFloating() && (bits & ~sign) > infinity ? infinity + 1 : bits;
}

/// Describes the first few differences in each output, or returns nothing.
std::string differences(const KernelText& kernel, const std::string& got, const std::string& wanted) {
  constexpr size_t kShown = 4;
  std::ostringstream text;
  size_t at = 0;
  for (const Argument& output : kernel.arguments) {
    if (output.kind != Argument::Kind::Output) continue;
    size_t count = 0;
    for (size_t scalar = 0; scalar < output.count * output.type.width; ++scalar, at += output.type.scalarBytes) {
      const uint64_t actual = bitsAt(got, at, output.type);
      const uint64_t expected = bitsAt(wanted, at, output.type);
      if (actual == expected || ++count > kShown) continue;
      text << fill("$0[$1] is 0x", {output.symbol.name, scalar / output.type.width}) << std::hex << actual << ", not 0x"
           << expected << '\n';
    }
    if (count > kShown) text << fill("and $0 more in $1\n", {count - kShown, output.symbol.name});
  }
  return text.str();
}

}  // namespace

std::optional<Failure> findFailure(const Scenario& scenario, const std::vector<Target>& targets) {
  const KernelText kernel = render(scenario);
  const test::TemporaryFolder folder;
  std::optional<std::string> reference;
  for (const Target& target : targets) {
    if (std::optional<Failure> failure = runSilently(scenario, kernel, target, folder)) return failure;
    const std::string outputs = contentsOf(folder.path() + "/outputs");
    if (!reference) reference = outputs;
    if (outputs == *reference) continue;
    const std::string detail = differences(kernel, outputs, *reference);
    if (!detail.empty()) return Failure{target, "wrong result", detail};
  }
  return std::nullopt;
}

std::optional<Failure> findDisagreement(const Scenario& scenario, const Target& oclgrind, const Target& checker,
                                        Findings& expected) {
  const KernelText kernel = render(scenario);
  const test::TemporaryFolder folder;
  if (std::optional<Failure> failure = run(scenario, kernel, oclgrind, folder)) {
    // Its tracking of unwritten values crashes on some legal kernels.
    if (scenario.fault != Fault::UnwrittenRead || failure->kind != strsignal(SIGSEGV)) return failure;
    expected = {{"a crash of Oclgrind"}};
    return std::nullopt;
  }
  expected = oclgrindFindings(contentsOf(folder.path() + "/messages"));
  if (std::optional<Failure> failure = run(scenario, kernel, checker, folder)) return failure;
  const Findings found = checkerFindings(folder);
  if (agree(scenario.fault, found, expected)) return std::nullopt;
  const std::string both = fill("Oclgrind finds $0; we find $1", {describe(expected), describe(found)});
  return Failure{checker, kindOf(both), both + '\n' + contentsOf(folder.path() + "/messages")};
}

}  // namespace lockstep::differential
