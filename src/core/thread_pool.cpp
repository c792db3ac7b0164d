// There is a seat for each processor. Seat 0 is meant for the application's thread, which usually waits for its
// commands and then helps as a guest. That seat's worker is a reserve for when no guest comes, so that no more threads
// run than there are processors.
#include "core/thread_pool.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/machine.hpp"
#include "core/shared_loop.hpp"
#include "core/spin.hpp"

namespace lockstep {
namespace {

constexpr unsigned kGuestSeat = 0;
constexpr uint64_t kSpinNanoseconds = 150'000;
/// Bridges the gap between two commands of a batch, and frees the processor before a woken guest needs it.
constexpr uint64_t kReserveSpinNanoseconds = 3000;
/// The time from an enqueue to the wait that follows it at once.
constexpr uint64_t kGuestArrivalNanoseconds = 3000;
/// Each thread that joins a loop wakes this many more, so the last of many is up in logarithmic time.
constexpr int kWakesPerThread = 2;

struct ThreadState {
  unsigned seat = kGuestSeat;
  bool isWorker = false;
  const Task* task = nullptr;
};
constinit thread_local ThreadState thisThread;

Task* runTask(Task& task) {
  const Task* outer = std::exchange(thisThread.task, &task);
  Task* next = task.run();
  thisThread.task = outer;
  return next;
}

/// The tasks that no thread has taken yet, oldest first.
class PostedTasks {
 public:
  bool isEmpty() const { return isEmpty_.load(); }
  /// Changes with each push.
  uint32_t version() const { return version_.load(std::memory_order_relaxed); }

  void push(Task& task) {
    const std::lock_guard lock(mutex_);
    task.nextPosted = nullptr;
    *std::exchange(end_, &task.nextPosted) = &task;
    version_.store(version() + 1, std::memory_order_relaxed);
    isEmpty_.store(false);
  }

  /// Takes the first task that `goal` needs, or the first of all if that is null.
  Task* take(const Goal* goal) {
    const std::lock_guard lock(mutex_);
    Task** link = &first_;
    while (*link != nullptr && goal != nullptr && !goal->needs(**link)) link = &(*link)->nextPosted;
    Task* task = *link;
    if (task == nullptr) return nullptr;
    *link = task->nextPosted;
    if (*link == nullptr) end_ = link;
    if (first_ == nullptr) isEmpty_.store(true);
    return task;
  }

 private:
  BriefMutex mutex_;
  Task* first_ = nullptr;
  Task** end_ = &first_;
  std::atomic<bool> isEmpty_ = true;
  std::atomic<uint32_t> version_ = 0;
};

class Pool {
 public:
  void post(Task& task);
  void parallelFor(uint64_t count, uint64_t grain, unsigned threads, const LoopBody& body);
  void helpToward(const Goal& goal);
  unsigned seats() const { return workers_.size(); }

 private:
  enum class State : uint32_t { NotStarted, Asleep, Awake };
  struct alignas(kNoSharingAlignment) Worker {
    std::atomic<State> state = State::NotStarted;
  };
  /// Bit n stands for `loops_[n]`.
  using LoopSet = uint32_t;

  [[noreturn]] void serve(unsigned seat);
  bool hasWork() const { return !posted_.isEmpty() || findLoop(0) != nullptr; }
  void sleep(Worker& worker);
  bool wake(unsigned seat);
  bool wakeRegularWorker();
  bool findWorkerForPosted();

  const SharedLoop* findLoop(LoopSet ignored) const;
  SharedLoop* enterLoop(LoopSet ignored);
  LoopSet bitOf(const SharedLoop& loop) const { return LoopSet{1} << (&loop - loops_.data()); }
  SharedLoop* claimLoop();
  void recruit(SharedLoop& loop);
  void workOn(SharedLoop& loop);

  std::array<SharedLoop, sizeof(LoopSet) * 8> loops_;
  std::vector<Worker> workers_ = std::vector<Worker>(machineLimits().processors);
  alignas(kNoSharingAlignment) PostedTasks posted_;
  std::atomic<LoopSet> loopsWithWork_ = 0;
  alignas(kNoSharingAlignment) std::atomic<LoopSet> claimedLoops_ = 0;
  std::atomic<unsigned> awakeWorkers_ = 0;
  /// Awake and looking for work. One that stops looking makes sure that someone else sees to the posted tasks.
  std::atomic<int> idleWorkers_ = 0;
};

void Pool::serve(unsigned seat) {
  thisThread = {.seat = seat, .isWorker = true};
  const uint64_t patience = seat == kGuestSeat ? kReserveSpinNanoseconds : kSpinNanoseconds;
  while (true) {
    if (!spinUntil(patience, [&] { return hasWork(); })) {
      sleep(workers_[seat]);
      continue;
    }
    Task* task = posted_.isEmpty() ? nullptr : posted_.take(nullptr);
    SharedLoop* loop = task == nullptr ? enterLoop(0) : nullptr;
    if (task == nullptr && loop == nullptr) continue;
    --idleWorkers_;
    if (!posted_.isEmpty()) findWorkerForPosted();
    while (task != nullptr) task = runTask(*task);
    if (loop != nullptr) {
      recruit(*loop);
      workOn(*loop);
    }
    ++idleWorkers_;
    if (loop != nullptr) loop->leave();
  }
}

// Whoever brings work publishes it and then looks for workers; a worker does the reverse, so one sees the other.
void Pool::sleep(Worker& worker) {
  worker.state.store(State::Asleep);
  --idleWorkers_;
  --awakeWorkers_;
  if (hasWork()) wake(thisThread.seat);
  worker.state.wait(State::Asleep);
}

bool Pool::wake(unsigned seat) {
  std::atomic<State>& state = workers_[seat].state;
  State before = state.load();
  if (before == State::Awake || !state.compare_exchange_strong(before, State::Awake)) return false;
  ++awakeWorkers_;
  ++idleWorkers_;
  if (before == State::Asleep) {
    state.notify_all();
    return true;
  }
  try {
    startThread("lockstep-worker", [this, seat] { serve(seat); });
    return true;
  } catch (const std::exception&) {
    --idleWorkers_;
    --awakeWorkers_;
    state.store(State::NotStarted);
    return false;
  }
}

bool Pool::wakeRegularWorker() {
  for (unsigned seat = kGuestSeat + 1; seat < seats(); ++seat) {
    if (wake(seat)) return true;
  }
  return false;
}

/// False if there is no worker and the system refuses to start one.
bool Pool::findWorkerForPosted() {
  return idleWorkers_ > 0 || wakeRegularWorker() || wake(kGuestSeat) ||
         std::ranges::any_of(workers_, [](const Worker& worker) { return worker.state != State::NotStarted; });
}

void Pool::post(Task& task) {
  posted_.push(task);
  if (findWorkerForPosted()) return;
  while (Task* next = posted_.take(nullptr)) {
    while (next != nullptr) next = runTask(*next);
  }
}

const SharedLoop* Pool::findLoop(LoopSet ignored) const {
  for (LoopSet rest = loopsWithWork_.load() & ~ignored; rest != 0; rest &= rest - 1) {
    const SharedLoop& loop = loops_[std::countr_zero(rest)];
    if (loop.hasRoom()) return &loop;
  }
  return nullptr;
}

SharedLoop* Pool::enterLoop(LoopSet ignored) {
  const SharedLoop* found = findLoop(ignored);
  if (found == nullptr) return nullptr;
  SharedLoop& loop = loops_[found - loops_.data()];
  return loop.tryEnter() ? &loop : nullptr;
}

SharedLoop* Pool::claimLoop() {
  for (LoopSet claimed = claimedLoops_.load(); ~claimed != 0;) {
    SharedLoop& loop = loops_[std::countr_one(claimed)];
    if (claimedLoops_.compare_exchange_weak(claimed, claimed | bitOf(loop))) return &loop;
  }
  return nullptr;
}

void Pool::recruit(SharedLoop& loop) {
  for (int i = 0; i < kWakesPerThread && loop.workersToWake > 0; ++i) {
    if (loop.workersToWake-- <= 0 || !wakeRegularWorker()) return;
  }
}

void Pool::workOn(SharedLoop& loop) {
  loop.work(thisThread.seat);
  if ((loopsWithWork_.load() & bitOf(loop)) != 0) loopsWithWork_ &= ~bitOf(loop);
}

void Pool::parallelFor(uint64_t count, uint64_t grain, unsigned threads, const LoopBody& body) {
  SharedLoop* loop = claimLoop();
  if (loop == nullptr) return body(0, count);  // with so many loops under way, all processors are busy
  loop->open(count, grain, threads, body, thisThread.task);
  const int idle = idleWorkers_;
  loopsWithWork_ |= bitOf(*loop);
  // An idle worker that has fallen asleep since has missed the loop; one that has joined is no longer idle.
  if (loop->hasRoom()) loop->workersToWake = static_cast<int>(threads) - 1 - std::min<int>(idle, idleWorkers_);
  recruit(*loop);
  if (thisThread.isWorker && threads == seats() && workers_[kGuestSeat].state != State::Awake &&
      !spinUntil(kGuestArrivalNanoseconds, [&] { return loop->hasGuest.load(); })) {
    wake(kGuestSeat);
  }
  workOn(*loop);
  loop->close();
  claimedLoops_ &= ~bitOf(*loop);
}

void Pool::helpToward(const Goal& goal) {
  LoopSet unrelatedLoops = 0;
  uint32_t searchedVersion = posted_.version() - 1;
  const auto hasNewTasks = [&] { return !posted_.isEmpty() && posted_.version() != searchedVersion; };
  const auto hasNews = [&] { return goal.reached() || hasNewTasks() || findLoop(unrelatedLoops) != nullptr; };

  // If all workers are awake, spinning would take a processor from one of them.
  while (spinUntil(awakeWorkers_ < seats() ? kSpinNanoseconds : 0, hasNews) && !goal.reached()) {
    if (hasNewTasks()) {
      const uint32_t version = posted_.version();
      Task* task = posted_.take(&goal);
      if (task == nullptr) searchedVersion = version;
      while (task != nullptr && goal.needs(*task)) task = runTask(*task);
      if (task != nullptr) post(*task);
    } else if (SharedLoop* loop = enterLoop(unrelatedLoops)) {
      if (loop->task() != nullptr && goal.needs(*loop->task())) {
        loop->hasGuest = true;
        workOn(*loop);
      } else {
        unrelatedLoops |= bitOf(*loop);
      }
      loop->leave();
    }
  }
}

}  // namespace

void pool::post(Task& task) {
  perProcess<Pool>().post(task);
}

void pool::runHere(Task& task) {
  if (Task* next = runTask(task)) post(*next);
}

void pool::parallelFor(uint64_t count, uint64_t grain, unsigned maxThreads, LoopBody body) {
  if (count == 0) return;
  if (count <= grain || maxThreads <= 1) return body(0, count);
  Pool& pool = perProcess<Pool>();
  const auto threads = std::min<uint64_t>({(count - 1) / grain + 1, maxThreads, pool.seats()});
  if (threads == 1) return body(0, count);
  pool.parallelFor(count, grain, threads, body);
}

void pool::helpToward(const Goal& goal) {
  perProcess<Pool>().helpToward(goal);
}

}  // namespace lockstep
