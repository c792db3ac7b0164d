#include "core/process.hpp"

#include <pthread.h>

#include <csignal>
#include <ctime>
#include <memory>
#include <system_error>

namespace lockstep {
namespace {

/// Whatever the application's stack limit is.
constexpr size_t kStackBytes = size_t{8} << 20;

constinit std::atomic<uint32_t> generation = 0;

[[gnu::constructor]] void countForks() {
  pthread_atfork(nullptr, nullptr, [] { generation.fetch_add(1, std::memory_order_relaxed); });
}

struct ThreadStart {
  const char* name;
  std::function<void()> body;
};

void* threadMain(void* argument) {
  const std::unique_ptr<ThreadStart> start(static_cast<ThreadStart*>(argument));
  pthread_setname_np(pthread_self(), start->name);
  start->body();
  return nullptr;
}

}  // namespace

uint32_t processGeneration() {
  return generation.load(std::memory_order_relaxed);
}

void startThread(const char* name, std::function<void()> body) {
  auto start = std::make_unique<ThreadStart>(ThreadStart{name, std::move(body)});

  // A fault in one of our threads must still reach the application's handler, or its debugger.
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&blocked, fault);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  sigset_t callers;
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  pthread_t thread;
  ThreadStart* handedOver = start.release();
  const int error = pthread_create(&thread, &attributes, threadMain, handedOver);
  pthread_sigmask(SIG_SETMASK, &callers, nullptr);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    start.reset(handedOver);
    throw std::system_error(error, std::generic_category(), "cannot start a thread");
  }
}

uint64_t nowNanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<uint64_t>(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

}  // namespace lockstep
