// Sharing a process with the application. Death tests give each case a new process, in which the library starts anew.
#include <dlfcn.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <functional>

#include "api/api_test.hpp"

namespace lockstep::test {
namespace {

using testing::ExitedWithCode;

constexpr size_t kLargeBytes = size_t{8} << 20;

/// Runs `body` in a new process, which has to return true and print what matches `stderrPattern`.
void expectInNewProcess(const std::function<bool()>& body, const char* stderrPattern = "") {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::exit(body() ? 0 : 1), ExitedWithCode(0), stderrPattern);
}

std::vector<std::filesystem::path> workerThreads() {
  std::vector<std::filesystem::path> workers;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(thread.path() / "comm") >> name;
    if (name == "lockstep-worker") workers.push_back(thread);
  }
  return workers;
}

std::string statusField(const std::filesystem::path& thread, const std::string& field) {
  std::ifstream status(thread / "status");
  std::string word;
  while (status >> word && word != field) continue;
  status >> word;
  return word;
}

/// Work that needs the pool. Returns whether its result is right.
bool fillInParallel(const Session& session) {
  const Buffer<uint8_t> bytes = session.zeros<uint8_t>(kLargeBytes);
  Event fill;
  clEnqueueFillBuffer(session.queue(), bytes, "x", 1, 0, kLargeBytes, 0, nullptr, fill.out());
  return eventually([&] { return statusOf(fill) == CL_COMPLETE; }) && session.read(bytes) == Bytes(kLargeBytes, 'x');
}

std::vector<cl_device_type> deviceTypesWith(const char* setting) {
  setenv("LOCKSTEP_DEVICES", setting, 1);
  std::vector<cl_device_id> devices(4);
  cl_uint count = 0;
  clGetDeviceIDs(Session().platform(), CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), &count);
  std::vector<cl_device_type> types(count);
  for (cl_uint i = 0; i < count; ++i) types[i] = info<cl_device_type>(clGetDeviceInfo, devices[i], CL_DEVICE_TYPE);
  return types;
}

TEST(Application, TheEnvironmentChoosesTheDevices) {
  expectInNewProcess([] { return deviceTypesWith("").back() == CL_DEVICE_TYPE_CPU; }, "^$");
}

TEST(Application, DevicesComeInTheOrderGivenAndAnUnknownOneIsNamed) {
  using Types = std::vector<cl_device_type>;
  expectInNewProcess(
      [] { return deviceTypesWith("cpu-as-gpu, abacus,cpu,cpu") == Types{CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU}; },
      "'abacus'");
}

TEST(Application, AskingForTheCpuOpensNoGpuDriver) {
  expectInNewProcess([] {
    setenv("LOCKSTEP_DEVICES", "", 1);
    const Context context(clCreateContextFromType(nullptr, CL_DEVICE_TYPE_CPU, nullptr, nullptr, nullptr));
    return context.get() != nullptr && dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) == nullptr;
  });
}

bool makeEmptyBuffer(const char* logSetting) {
  setenv("LOCKSTEP_LOG", logSetting, 1);
  return clCreateBuffer(Session().context(), 0, 0, nullptr, nullptr) == nullptr;
}

TEST(Application, RefusalsAreSilentByDefault) {
  expectInNewProcess([] { return makeEmptyBuffer(""); }, "^$");
}

TEST(Application, RefusalsAreLoggedOnRequest) {
  expectInNewProcess([] { return makeEmptyBuffer("errors"); },
                     "lockstep: clCreateBuffer failed with CL_INVALID_BUFFER_SIZE: the size 0");
}

TEST(Application, SmallTransfersStartNoThread) {
  if (testsGpu()) GTEST_SKIP() << "a GPU is started and watched by threads";
  expectInNewProcess([] {
    const Session session;
    return session.read(session.buffer<int>({1, 2})) == std::vector{1, 2} && workerThreads().empty();
  });
}

TEST(Application, ThePoolFitsTheAffinityMask) {
  if (testsGpu()) GTEST_SKIP() << "the compute units are not the pool's";
  expectInNewProcess([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof(one), &one);
    const Session session;
    return fillInParallel(session) && workerThreads().size() == 1 &&
           info<cl_uint>(clGetDeviceInfo, session.device(), CL_DEVICE_MAX_COMPUTE_UNITS) == 1;
  });
}

TEST(Application, WorkersBlockSignalsAndSleepWhenIdle) {
  if (testsGpu()) GTEST_SKIP() << "a GPU fills without the pool";
  ASSERT_TRUE(fillInParallel(Session()));
  ASSERT_FALSE(workerThreads().empty());
  for (const std::filesystem::path& worker : workerThreads()) {
    const uint64_t blocked = std::stoull(statusField(worker, "SigBlk:"), nullptr, 16);
    for (const int signal : {SIGINT, SIGCHLD, SIGALRM}) EXPECT_EQ(blocked >> (signal - 1) & 1, 1);
    EXPECT_EQ(blocked >> (SIGSEGV - 1) & 1, 0);
    EXPECT_TRUE(eventually([&] { return statusField(worker, "State:") == "S"; }));
  }
}

TEST(Application, ExitsWithWorkInFlightAndLateReleases) {
  expectInNewProcess([] {
    static Memory releasedLast;
    static const Session session;
    releasedLast = created<Memory>(clCreateBuffer, session.context(), 0, kLargeBytes, nullptr);
    for (int i = 0; i < 1000; ++i)
      clEnqueueFillBuffer(session.queue(), releasedLast, "x", 1, 0, kLargeBytes, 0, nullptr, nullptr);
    return true;
  });
}

TEST(Application, AForkedChildCanUseANewContextButNotTheOld) {
#if __has_feature(thread_sanitizer)
  GTEST_SKIP() << "ThreadSanitizer cannot follow a child that starts threads";
#endif
  const Session inherited;
  ASSERT_TRUE(fillInParallel(inherited));
  const pid_t child = fork();
  if (child == 0) {
    const bool refuses =
        clEnqueueBarrier(inherited.queue()) == CL_INVALID_CONTEXT && clFinish(inherited.queue()) == CL_INVALID_CONTEXT;
    _exit(refuses && fillInParallel(Session()) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace lockstep::test
