#include "devices/cuda/timeline.hpp"

namespace lockstep::cuda {
namespace {

/// Lets the commands of a long batch be put away while the later ones run.
constexpr Stream::Mark kMostUnfenced = 128;
constexpr std::chrono::microseconds kShortestNap{50};
constexpr std::chrono::microseconds kLongestNap{1000};
/// So many naps with nothing to do end the watcher.
constexpr int kIdleNaps = 100;

}  // namespace

Timeline::~Timeline() {
  if (stream_ != nullptr) gpu_.tryCall(&Driver::destroyStream, stream_);
}

StreamHandle Timeline::stream() {
  std::call_once(isCreated_, [this] { stream_ = gpu_.createStream(); });
  return stream_;
}

void Timeline::noteReached(Mark mark) {
  const std::lock_guard lock(mutex_);
  reached_ = std::max<Mark>(reached_, mark);
}

void Timeline::ensureFence(Mark mark) noexcept try {
  if (isDecided(mark) || mark <= fenced_) return;
  fenced_ = fences_.emplace_back(issued_, gpu_, stream_).mark;
} catch (const std::exception&) {
  failure_ = currentError();
}

void Timeline::passFences() noexcept try {
  while (!failure_ && !fences_.empty() && (fences_.front().mark <= reached_ || fences_.front().event.isReached())) {
    reached_ = std::max<Mark>(reached_, fences_.front().mark);
    fences_.pop_front();
  }
} catch (const std::exception&) {
  failure_ = currentError();
}

void Timeline::waitFor(Mark mark, bool tellsCompletions) noexcept {
  pollUntil([&] {
    std::unique_lock lock(mutex_);
    ensureFence(mark);
    passFences();
    const bool isOver = isDecided(mark);
    const bool hasNews = !pending_.empty() && isDecided(pending_.front().mark);
    lock.unlock();
    if (tellsCompletions && hasNews) tellCompletions();
    return isOver;
  });
}

void Timeline::tellCompletions(bool stopsAtUrgent) noexcept {
  while (true) {
    std::unique_lock lock(mutex_);
    if (pending_.empty() || !isDecided(pending_.front().mark)) return;
    const Pending due = pending_.front();
    if (due.isUrgent && stopsAtUrgent) return;
    pending_.pop_front();
    urgentCount_ -= due.isUrgent ? 1 : 0;
    const Error* failure = due.mark > reached_ && failure_ ? &*failure_ : nullptr;
    lock.unlock();
    due.completion->complete(failure);
  }
}

// It tells no completions: they run the application's callbacks, and the caller may hold a lock.
void Timeline::drain() {
  waitFor(issued_, false);
  const std::lock_guard lock(mutex_);
  if (failure_) fail(failure_->code(), failure_->what());
}

Stream::Mark Timeline::mark() {
  if (const Mark issued = issued_; issued > reached_) return issued;
  tellCompletions();
  return Stream::kCaughtUp;
}

void Timeline::await(Mark mark) noexcept {
  waitFor(mark, true);
}

void Timeline::completeAt(Mark mark, Completion& completion, bool isUrgent) noexcept {
  // Once another thread has told `completion`, the queue may be gone.
  const auto keepAlive = shared_from_this();
  std::unique_lock lock(mutex_);
  const auto earlier =
      std::find_if(pending_.rbegin(), pending_.rend(), [&](Pending other) { return other.mark <= mark; });
  pending_.insert(earlier.base(), {mark, &completion, isUrgent});
  urgentCount_ += isUrgent ? 1 : 0;
  const bool tidiesUp = mark >= std::max<Mark>(fenced_, reached_) + kMostUnfenced;
  if (tidiesUp) passFences();
  if (tidiesUp || isUrgent) ensureFence(mark);
  const bool isLookedAfter = !isDecided(mark) && ensureWatcher();
  lock.unlock();
  if (!isLookedAfter) return await(mark);
  // Cheaper here than on the watcher, which would take the commands' cache lines away. Urgent ones may have callbacks.
  if (tidiesUp) tellCompletions(true);
}

bool Timeline::ensureWatcher() noexcept try {
  if (!hasWatcher_) startThread("lockstep-gpu", [self = shared_from_this()] { self->watch(); });
  hasWatcher_ = true;
  return true;
} catch (const std::exception&) {
  return false;
}

// Nothing wakes the watcher: that would cost each launch a system call.
void Timeline::watch() {
  std::chrono::microseconds nap = kShortestNap;
  Mark issuedBefore = 0;
  for (int idleNaps = 0;; std::this_thread::sleep_for(nap)) {
    std::unique_lock lock(mutex_);
    const bool hasPaused = std::exchange(issuedBefore, issued_) == issued_;
    idleNaps = pending_.empty() && hasPaused ? idleNaps + 1 : 0;
    if (idleNaps > kIdleNaps) {
      hasWatcher_ = false;
      return;
    }
    nap = std::min(nap + nap / 4, kLongestNap);
    if (!hasPaused && urgentCount_ == 0) continue;
    const Mark reachedBefore = reached_;
    if (hasPaused && !pending_.empty()) ensureFence(pending_.back().mark);
    passFences();
    // Progress that only the watcher sees may be a chain of commands that wait for each other.
    if (hasPaused && reached_ != reachedBefore) nap = kShortestNap;
    lock.unlock();
    tellCompletions();
  }
}

}  // namespace lockstep::cuda
