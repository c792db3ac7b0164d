#include "devices/dsp/msmc.hpp"

#include <sys/mman.h>

#include <bit>

#include "core/host_memory.hpp"

namespace lockstep {
namespace {

/// Where a KeyStone chip has it. Kernels take an address from 2^31 up for DDR.
constexpr uintptr_t kBoardAddress = 0x0C000000;

/// The address is only a hint, so that nothing of the application's is replaced.
Address mapLow(size_t bytes) {
  void* mapped = mmap(std::bit_cast<void*>(kBoardAddress - kSlackBefore), kSlackBefore + bytes + kSlackBehind,
                      PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(mapped != MAP_FAILED, CL_OUT_OF_HOST_MEMORY, "there is no memory for the chip's MSMC");
  return static_cast<Address>(mapped) + kSlackBefore;
}

}  // namespace

class Msmc::Block final : public Allocation {
 public:
  Block(Msmc& msmc, size_t bytes) : msmc_(msmc) {
    const std::lock_guard lock(msmc.mutex_);
    address_ = msmc.ranges_.allocate(bytes, kMaxTypeAlignment);
    if (address_ != nullptr) return;
    fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, bytes, " bytes do not fit into the chip's ", msmc.bytes_,
         " bytes of MSMC, whose largest free part has ", msmc.ranges_.largestFreeBytes(kMaxTypeAlignment));
  }
  ~Block() override {
    const std::lock_guard lock(msmc_.mutex_);
    msmc_.ranges_.free(address_);
  }
  Address address() const override { return address_; }

 private:
  Msmc& msmc_;
  Address address_ = nullptr;
};

Msmc::Msmc(size_t bytes) : bytes_(bytes), start_(mapLow(bytes)), ranges_(start_, bytes) {}

std::unique_ptr<Allocation> Msmc::allocate(size_t bytes) {
  return std::make_unique<Block>(*this, bytes);
}

size_t Msmc::largestFreeBytes() const {
  const std::lock_guard lock(mutex_);
  return ranges_.largestFreeBytes(kMaxTypeAlignment);
}

}  // namespace lockstep
