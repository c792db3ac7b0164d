#include "devices/cuda/gpu_memory.hpp"

#include <sys/mman.h>

#include "core/host_memory.hpp"
#include "core/launch.hpp"

namespace lockstep::cuda {
namespace {

constexpr size_t kSlack = kSlackBefore + kSlackBehind;
constexpr size_t kMaxSpareCount = 256;

/// Replaces whatever the host has at these addresses.
bool mapHostPages(Address address, size_t bytes, int protection) {
  return mmap(address, bytes, protection, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

}  // namespace

class GpuMemory::Block final : public Allocation {
 public:
  Block(GpuMemory& owner, size_t bytes) : owner_(owner), bytes_(owner.takeSpare(bytes + kSlack)) {
    if (!bytes_.empty()) return;
    DevicePointer start = nullptr;
    owner.obtain(bytes, [&] { return owner.gpu_.tryCall(&Driver::allocate, &start, bytes + kSlack); });
    bytes_ = {start, bytes + kSlack};
  }
  ~Block() override { owner_.keep(bytes_); }
  Address address() const override { return bytes_.data() + kSlackBefore; }

 private:
  GpuMemory& owner_;
  std::span<std::byte> bytes_;
};

/// Addresses are unified, so the driver keeps a range that it reserves free on the host as well, and puts nothing
/// there. The host's pages take that place. The driver would take them for the GPU's, so it is never given them to
/// copy.
class GpuMemory::MirroredBlock final : public Allocation {
 public:
  MirroredBlock(Gpu& gpu, size_t bytes) : gpu_(gpu), bytes_(bytes) {
    gpu.call(&Driver::reserveAddresses, &start_, bytes, size_t{0}, nullptr, uint64_t{0});
  }
  ~MirroredBlock() override {
    mapHostPages(start_, bytes_, PROT_NONE);
    if (isBacked_) gpu_.tryCall(&Driver::unmap, start_, bytes_);
    gpu_.tryCall(&Driver::freeAddresses, start_, bytes_);
  }
  Address address() const override { return start_ + kSlackBefore; }

  /// Takes over `memory`.
  void back(MemoryHandle memory, std::span<const MemoryAccess> users) {
    const Result mapped = gpu_.tryCall(&Driver::map, start_, bytes_, size_t{0}, memory, uint64_t{0});
    gpu_.tryCall(&Driver::releaseMemory, memory);
    gpu_.check(mapped, "cuMemMap");
    isBacked_ = true;
    gpu_.call(&Driver::setAccess, start_, bytes_, users.data(), users.size());
    require(mapHostPages(start_, bytes_, PROT_READ | PROT_WRITE), CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "the system refused ", bytes_, " bytes");
  }

 private:
  Gpu& gpu_;
  size_t bytes_;
  DevicePointer start_ = nullptr;
  bool isBacked_ = false;
};

void GpuMemory::obtain(size_t bytes, const auto& attempt) {
  Result result = attempt();
  if (result == Result::OutOfMemory) {
    freeSpareBeyond(0);
    result = attempt();
  }
  require(result != Result::OutOfMemory, CL_MEM_OBJECT_ALLOCATION_FAILURE, "the GPU has no room for ", bytes, " bytes");
  gpu_.check(result, "an allocation");
}

std::unique_ptr<Allocation> GpuMemory::allocate(size_t bytes) {
  return std::make_unique<Block>(*this, bytes);
}

std::unique_ptr<Allocation> GpuMemory::allocateMirrored(size_t bytes, std::span<MemorySpace* const> users) {
  const AllocationProperties properties{.location = {.device = gpu_.handle()}};
  size_t page = 0;
  gpu_.call(&Driver::granularity, &page, &properties, 0);
  const size_t wholePages = divideRoundingUp(bytes + kSlack, page) * page;
  std::vector<MemoryAccess> access;
  for (MemorySpace* user : users) access.push_back({{.device = dynamic_cast<GpuMemory&>(*user).gpu_.handle()}});

  auto block = std::make_unique<MirroredBlock>(gpu_, wholePages);
  MemoryHandle memory = 0;
  obtain(bytes, [&] { return gpu_.tryCall(&Driver::createMemory, &memory, wholePages, &properties, uint64_t{0}); });
  block->back(memory, access);
  return block;
}

/// The most recent that is large enough and wastes little, or an empty one.
std::span<std::byte> GpuMemory::takeSpare(size_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto fits = [&](std::span<std::byte> block) {
    return block.size() >= bytes && block.size() - bytes <= bytes / 8;
  };
  const auto found = std::find_if(spare_.rbegin(), spare_.rend(), fits);
  if (found == spare_.rend()) return {};
  const std::span<std::byte> block = *found;
  spare_.erase(std::prev(found.base()));
  spareBytes_ -= block.size();
  return block;
}

void GpuMemory::keep(std::span<std::byte> block) {
  {
    const std::lock_guard lock(mutex_);
    // One that is too large to keep goes first, and spares the others.
    spare_.insert(block.size() > maxSpareBytes_ ? spare_.begin() : spare_.end(), block);
    spareBytes_ += block.size();
  }
  freeSpareBeyond(maxSpareBytes_);
}

void GpuMemory::freeSpareBeyond(size_t bytes) {
  std::unique_lock lock(mutex_);
  while (spareBytes_ > bytes || spare_.size() > kMaxSpareCount) {
    const std::span<std::byte> block = spare_.front();
    spare_.pop_front();
    spareBytes_ -= block.size();
    lock.unlock();
    gpu_.tryCall(&Driver::free, block.data());
    lock.lock();
  }
}

}  // namespace lockstep::cuda
