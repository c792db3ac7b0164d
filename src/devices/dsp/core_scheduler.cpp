#include "devices/dsp/core_scheduler.hpp"

#include <algorithm>

#include "core/process.hpp"

namespace lockstep {
namespace {

/// When one core fails, the others finish their work-groups, as on a board. But they may be waiting for that one.
constexpr std::chrono::milliseconds kGraceAfterFailure{500};
constexpr auto kNever = CoreScheduler::Clock::time_point::max();

}  // namespace

CoreScheduler::CoreScheduler(const ChipModel& chip) {
  for (uint32_t number = 0; number < chip.cores; ++number) seats_.emplace_back(chip, number);
}

void CoreScheduler::run(CoreJob& job, CoreRange cores, std::optional<Clock::duration> timeout) {
  std::unique_lock lock(mutex_);
  for (Seat& seat : seats_) {
    if (seat.hasThread || !cores.contains(seat.core.number)) continue;
    const std::string name = "lockstep-dsp" + std::to_string(seat.core.number);
    startThread(name.c_str(), [this, &seat] { serve(seat); });
    seat.hasThread = true;
  }
  orders_.push_back({&job, cores});
  for (Seat& seat : seats_) {
    if (seat.job == nullptr) findJob(seat);
  }
  for (Clock::time_point end = kNever; !isOver(job);) {
    if (end == kNever && job.hasFailed()) end = Clock::now() + kGraceAfterFailure;
    seatChanged_.wait_until(lock, stopOverdueCores(job, timeout, end));
  }
  std::erase_if(orders_, [&](const Order& order) { return order.job == &job; });
}

void CoreScheduler::serve(Seat& seat) {
  std::unique_lock lock(mutex_);
  while (true) {
    seat.hasJob.wait(lock, [&] { return seat.job != nullptr; });
    lock.unlock();
    seat.job->work(seat.core, seat.firstPart);
    lock.lock();
    seat.job = nullptr;
    findJob(seat);
    seatChanged_.notify_all();
  }
}

void CoreScheduler::findJob(Seat& seat) {
  for (const auto [job, cores] : orders_) {
    const std::optional<uint64_t> part = cores.contains(seat.core.number) ? job->takePart() : std::nullopt;
    if (!part) continue;
    seat.job = job;
    seat.firstPart = *part;
    seat.start = Clock::now();
    seat.core.stopFlag = 0;
    return seat.hasJob.notify_one();
  }
}

bool CoreScheduler::isOver(const CoreJob& job) const {
  return !job.hasPartsLeft() && std::ranges::count(seats_, &job, &Seat::job) == 0;
}

CoreScheduler::Clock::time_point CoreScheduler::stopOverdueCores(const CoreJob& job,
                                                                 std::optional<Clock::duration> timeout,
                                                                 Clock::time_point end) {
  Clock::time_point next = kNever;
  for (Seat& seat : seats_) {
    if (seat.job != &job) continue;
    const Clock::time_point due = timeout ? std::min(end, seat.start + *timeout) : end;
    if (due <= Clock::now()) {
      seat.core.stopFlag = 1;
    } else {
      next = std::min(next, due);
    }
  }
  return next;
}

}  // namespace lockstep
