// Gives each core a thread. The pool would not do: it has one for each of the host's processors, and programs count on
// all of a chip's cores running at once, as when one waits for another's flag.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "devices/dsp/core.hpp"

namespace lockstep {

/// Consecutive cores, by their numbers.
struct CoreRange {
  uint32_t first = 0;
  uint32_t count = 0;

  bool contains(uint32_t core) const { return core >= first && core - first < count; }
};

/// A launch, in parts that cores take one at a time.
class CoreJob {
 public:
  /// Empty if none is left, or the job has failed.
  virtual std::optional<uint64_t> takePart() noexcept = 0;
  /// Runs `part`, and then others for as long as it can take one.
  virtual void work(Core& core, uint64_t part) noexcept = 0;
  virtual bool hasPartsLeft() const noexcept = 0;
  virtual bool hasFailed() const noexcept = 0;

 protected:
  ~CoreJob() = default;
};

/// Must never be destroyed once it has run a job.
class CoreScheduler {
 public:
  using Clock = std::chrono::steady_clock;

  explicit CoreScheduler(const ChipModel& chip);

  /// Returns once the job is over. Its first parts go to the idle ones of `cores` in order; busy ones join later. A
  /// core that has worked on it for `timeout` has its stop flag raised.
  void run(CoreJob& job, CoreRange cores, std::optional<Clock::duration> timeout);

 private:
  struct Order {
    CoreJob* job;
    CoreRange cores;
  };
  struct Seat {
    Seat(const ChipModel& chip, uint32_t number) : core(chip, number) {}

    Core core;
    bool hasThread = false;
    CoreJob* job = nullptr;
    uint64_t firstPart = 0;
    Clock::time_point start;
    std::condition_variable hasJob;
  };

  [[noreturn]] void serve(Seat& seat);
  // These need `mutex_` held.
  void findJob(Seat& seat);
  bool isOver(const CoreJob& job) const;
  /// Returns when the next core will be overdue.
  Clock::time_point stopOverdueCores(const CoreJob& job, std::optional<Clock::duration> timeout, Clock::time_point end);

  std::mutex mutex_;
  std::condition_variable seatChanged_;
  std::deque<Seat> seats_;
  std::vector<Order> orders_;  ///< oldest first
};

}  // namespace lockstep
