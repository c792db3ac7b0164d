#pragma once

#include "core/check/shadow/block_table.hpp"
#include "core/check/shadow/written_bytes.hpp"
#include "protocol/check.hpp"

namespace lockstep {

class ThreadShadow;

/// The shadow memory of one launch: what its threads share. Any number of them may call it at once.
class LaunchShadow {
 public:
  LaunchShadow(const LaunchHeader& header, unsigned subGroupSize);
  ~LaunchShadow();

  const StampLayout& layout() const { return layout_; }
  BlockTable& globalBlocks() { return globalBlocks_; }
  /// The first allocation that ends after `address`, of those that had unwritten bytes when the launch began; or null.
  WrittenBytes* incompleteFrom(uint64_t address) const;

  /// Several variants may run shares of a launch, so their sites are numbered through. Returns the first one's number.
  uint32_t numberSites(const CheckTraits& traits);
  const CheckSite& site(uint32_t number);

  /// What is given back is kept, since the blocks that it has made live on.
  std::unique_ptr<ThreadShadow> borrow();
  void giveBack(std::unique_ptr<ThreadShadow> thread);

 private:
  StampLayout layout_;
  BlockTable globalBlocks_;
  std::vector<std::shared_ptr<WrittenBytes>> incomplete_;
  std::mutex mutex_;
  std::vector<const CheckTraits*> variants_;
  std::vector<std::unique_ptr<ThreadShadow>> idle_;
};

}  // namespace lockstep
