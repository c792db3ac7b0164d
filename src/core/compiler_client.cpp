#include "core/compiler_client.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <list>
#include <mutex>
#include <thread>

#include "core/process.hpp"

namespace lockstep {
namespace {

using Clock = std::chrono::steady_clock;

/// Starting a compiler costs a few milliseconds, so there is little to gain from keeping one for longer.
constexpr auto kIdleLife = std::chrono::seconds(1);

/// The library may have been opened by a relative path, which holds only until the application changes directory.
[[gnu::constructor]] void locateCompiler() {
  compilerPath();
}

/// Never destroyed: the application's static destructors may still build programs.
class CompilerPool {
 public:
  static CompilerPool& instance() {
    static auto* const pool = new CompilerPool;
    return *pool;
  }

  std::string exchange(std::string_view request, const std::stop_token& stop) {
    const auto compiler = acquire();
    try {
      std::string reply = compiler->process.exchange(request, stop);
      release(compiler);
      return reply;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      busy_.erase(compiler);
      throw;
    }
  }

 private:
  struct Compiler {
    explicit Compiler(const std::string& path) : process(path) {}
    CompilerProcess process;
    Clock::time_point idleUntil;
  };
  using Compilers = std::list<Compiler>;

  CompilerPool() {
    std::atexit([] { instance().stopKeeping(); });
    pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                   [] { instance().restartInChild(); });
  }

  Compilers::iterator acquire() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(idle_, [](const Compiler& compiler) { return compiler.process.hasEnded(); });
    if (idle_.empty()) {
      busy_.emplace_front(compilerPath());
    } else {
      busy_.splice(busy_.begin(), idle_, idle_.begin());
    }
    return busy_.begin();
  }

  void release(Compilers::iterator compiler) {
    const std::scoped_lock lock(mutex_);
    if (exiting_) {
      busy_.erase(compiler);
      return;
    }
    if (!retiring_) startThread("lockstep-retire", [this] { retireIdle(); });
    retiring_ = true;
    compiler->idleUntil = Clock::now() + kIdleLife;
    idle_.splice(idle_.begin(), busy_, compiler);
  }

  void retireIdle() {
    std::unique_lock lock(mutex_);
    while (!idle_.empty()) {
      const Clock::time_point deadline = idle_.back().idleUntil;
      if (deadline <= Clock::now()) {
        idle_.pop_back();
        continue;
      }
      lock.unlock();
      std::this_thread::sleep_until(deadline);
      lock.lock();
    }
    retiring_ = false;
  }

  void stopKeeping() {
    const std::scoped_lock lock(mutex_);
    exiting_ = true;
    idle_.clear();
  }

  /// A child that kept the sockets open would keep the compilers alive after their parent's death.
  void restartInChild() {
    idle_.splice(idle_.end(), busy_);
    for (Compiler& compiler : idle_) compiler.process.disown();
    idle_.clear();
    retiring_ = false;
    mutex_.unlock();
  }

  std::mutex mutex_;
  Compilers idle_;  ///< the most recently used first
  Compilers busy_;
  bool retiring_ = false;
  bool exiting_ = false;
};

}  // namespace

const std::string& compilerPath() {
  static const auto* const path = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<const void*>(&compilerPath), &library);
    std::error_code ignored;  // A wrong path is reported when it is started.
    const auto prefix = std::filesystem::canonical(library.dli_fname, ignored).parent_path().parent_path();
    return new std::string(prefix / "libexec/lockstep/lockstep-compiler");
  }();
  return *path;
}

const std::string& compilerIdentity() {
  static const auto* const identity = new std::string(identityOfFile(compilerPath()));
  return *identity;
}

std::string exchangeWithCompiler(std::string_view request, const std::stop_token& stop) {
  return CompilerPool::instance().exchange(request, stop);
}

}  // namespace lockstep
