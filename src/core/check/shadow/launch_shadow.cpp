#include "core/check/shadow/launch_shadow.hpp"

#include "core/check/shadow/thread_shadow.hpp"

namespace lockstep {

LaunchShadow::LaunchShadow(const LaunchHeader& header, unsigned subGroupSize)
    : layout_(header, subGroupSize), incomplete_(WrittenBytes::incomplete()) {}

LaunchShadow::~LaunchShadow() = default;

WrittenBytes* LaunchShadow::incompleteFrom(uint64_t address) const {
  const auto found = std::ranges::upper_bound(incomplete_, address, {}, &WrittenBytes::end);
  return found != incomplete_.end() ? found->get() : nullptr;
}

uint32_t LaunchShadow::numberSites(const CheckTraits& traits) {
  const std::lock_guard lock(mutex_);
  uint32_t first = 0;
  for (const CheckTraits* variant : variants_) {
    if (variant == &traits) return first;
    first += variant->sites.size();
  }
  variants_.push_back(&traits);
  return first;
}

const CheckSite& LaunchShadow::site(uint32_t number) {
  const std::lock_guard lock(mutex_);
  auto variant = variants_.begin();
  while (number >= (*variant)->sites.size()) number -= (*variant++)->sites.size();
  return (*variant)->sites[number];
}

std::unique_ptr<ThreadShadow> LaunchShadow::borrow() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return std::make_unique<ThreadShadow>(*this);
  std::unique_ptr<ThreadShadow> thread = std::move(idle_.back());
  idle_.pop_back();
  return thread;
}

void LaunchShadow::giveBack(std::unique_ptr<ThreadShadow> thread) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(thread));
}

}  // namespace lockstep
