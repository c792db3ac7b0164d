#pragma once

#include <deque>

#include "core/check/checked_call.hpp"
#include "devices/dsp/chip.hpp"
#include "devices/dsp/transfer_side.hpp"

namespace lockstep {

/// The checker's view of one core's share of a launch: its heaps, its scratch memory and its transfers. A transfer
/// moves its bytes at once, but counts as pending until the kernel waits for it, as it is on a board.
class CoreChecks final : public DeviceChecks, private Edma::Observer {
 public:
  /// `block` is the launch block that an unchecked variant would get.
  CoreChecks(Chip& chip, Core& core, CheckedLaunch& launch, const CheckTraits& traits, const std::byte* block);
  ~CoreChecks() { core_.edma.setObserver(nullptr); }

  const std::byte* block() const { return call_.block(); }
  /// The arguments of the service that is being called; null for those that are no pointers.
  void bindArguments(std::initializer_list<const void*> arguments);
  /// The core has run all its work-items, and none was cut short.
  void finish();

 private:
  /// What the compiler knows about an argument of the service.
  struct Pointer {
    uint32_t argument = 0;
    uint32_t object = kNoObject;
    int64_t offset = 0;
    uint64_t address = 0;
  };
  struct Pending {
    Edma::Handle channel = 0;
    TransferSide side;
  };

  std::optional<CheckedObject> find(uint64_t address) override;
  void beginService(const FaultAccess& call) override;
  void notePointer(uint32_t argument, uint32_t object, int64_t offset) override;
  bool isInUse(uint64_t address, uint64_t size) const override;
  void noteAccess(const FaultAccess& access, uint64_t address, uint64_t size) override;

  std::shared_ptr<const void> allocated() override;
  bool admits(Edma::Handle channel, const Transfer& transfer) override;
  void waited(Edma::Handle channel) override;

  std::optional<CheckedObject> findInHeap(const SharedHeap& heap, uint64_t address) const;
  TransferSide sideAt(const void* start, int32_t pitch, const Transfer& transfer, bool isWritten);
  bool checkBounds(const TransferSide& side);
  void checkAgainstPending(Edma::Handle channel, const TransferSide& side);

  Chip& chip_;
  Core& core_;
  CheckedCall call_;
  const bool tracksWaits_;
  FaultAccess service_;
  std::vector<Pointer> pointers_;
  std::deque<Pending> pending_;
};

}  // namespace lockstep
