#include "core/check/fault_tally.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <thread>
#include <utility>

#include "core/check/journal.hpp"
#include "core/process.hpp"

namespace lockstep {
namespace {

/// How long a fault waits for one of a lower work-item.
constexpr std::chrono::seconds kPatience{1};

/// By work-item. For one work-item, by the place in the source, with a read before the write of `a[i] += 1`.
auto rankOf(const Fault& fault) {
  const auto linear = [](const Extent& item) { return Extent{item[2], item[1], item[0]}; };
  const CheckSite& site = *fault.access.site;
  const auto place =
      site.chain.empty() ? std::pair(0U, 0U) : std::pair(site.chain.back().line, site.chain.back().column);
  return std::tuple(linear(fault.access.item), place, site.kind, fault.kind,
                    fault.other ? linear(fault.other->item) : Extent{});
}

void complainOf(const std::exception& error) {
  std::fprintf(stderr, "lockstep: a fault in a kernel cannot be reported: %s\n", error.what());
}

}  // namespace

/// Publishes the faults of launches that last. It has a thread from the process's first fault on.
class FaultTally::Watcher {
 public:
  void add(FaultTally& tally) {
    const std::scoped_lock lock(mutex_);
    due_.emplace(&tally, Clock::now() + kPatience);
    if (!std::exchange(isStarted_, true)) startThread("lockstep-check", [this] { watch(); });
    hasWork_.notify_one();
  }

  void remove(FaultTally& tally) {
    const std::scoped_lock lock(mutex_);
    due_.erase(&tally);
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[noreturn]] void watch() {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(kPatience) / 4)) {
      std::unique_lock lock(mutex_);
      hasWork_.wait(lock, [this] { return !due_.empty(); });
      for (const auto& [tally, due] : due_) {
        if (due <= Clock::now()) tally->publishAll();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable hasWork_;
  std::map<FaultTally*, Clock::time_point> due_;
  bool isStarted_ = false;
};

FaultTally::~FaultTally() {
  if (!isWatched_.test()) return;
  perProcess<Watcher>().remove(*this);
  publishAll();
}

void FaultTally::add(const Fault& fault, uint64_t count) noexcept {
  try {
    {
      const std::scoped_lock lock(mutex_);
      Entry& entry = entries_[{fault.kind, fault.access.site, fault.other ? fault.other->site : nullptr,
                               fault.object.name.data(), fault.access.action.data()}];
      if (entry.count == 0 || rankOf(fault) < rankOf(entry.lowest)) entry.lowest = fault;
      entry.count += count;
    }
    if (!isWatched_.test() && !isWatched_.test_and_set()) perProcess<Watcher>().add(*this);
  } catch (const std::exception& error) {
    complainOf(error);
  }
}

void FaultTally::publishAll() noexcept {
  try {
    const std::scoped_lock lock(mutex_);
    std::vector<Entry> sorted;
    for (const auto& [site, entry] : std::exchange(entries_, {})) sorted.push_back(entry);
    std::ranges::sort(sorted, {}, [](const Entry& entry) { return rankOf(entry.lowest); });
    for (const Entry& entry : sorted) publish(describeFault(entry.lowest, scene_), entry.count);
  } catch (const std::exception& error) {
    complainOf(error);
  }
}

}  // namespace lockstep
