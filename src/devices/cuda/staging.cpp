#include "devices/cuda/staging.hpp"

#include <exception>
#include <optional>

#include "core/host_transfer.hpp"
#include "core/launch.hpp"
#include "core/machine.hpp"
#include "core/thread_pool.hpp"

namespace lockstep::cuda {
namespace {

constexpr uint64_t kSlotBytes = 1U << 20;
/// A smaller piece is not worth another thread.
constexpr uint64_t kLeastPieceBytes = 256U << 10;
/// Together they copy faster than the bus carries.
constexpr uint64_t kMostLanes = 10;
constexpr size_t kMaxPitch = INT32_MAX;

/// Describes the same two boxes with as few rows and slices as can be.
void flatten(Pitched& to, Pitched& from, Extent& size) {
  const auto both = [&](const auto& holds) { return holds(to) && holds(from); };
  if (size[1] == 1) {
    to.rowPitch = to.slicePitch;
    from.rowPitch = from.slicePitch;
    size = {size[0], size[2], 1};
  } else if (both([&](const Pitched& box) { return box.slicePitch == box.rowPitch * size[1]; })) {
    size = {size[0], size[1] * size[2], 1};
  }
  if (both([&](const Pitched& box) { return box.rowPitch == size[0]; })) size = {size[0] * size[1], 1, size[2]};
}

void enqueueRun(Gpu& gpu, StreamHandle stream, Pitched to, Pitched from, size_t bytes) {
  if (!from.isOnDevice) return gpu.call(&Driver::upload, to.address, from.address, bytes, stream);
  if (!to.isOnDevice) return gpu.call(&Driver::download, to.address, from.address, bytes, stream);
  gpu.call(&Driver::copy, to.address, from.address, bytes, stream);
}

Copy2d::Side sideOf(Pitched box) {
  if (box.isOnDevice) return {.type = MemoryType::Device, .device = box.address, .pitch = box.rowPitch};
  return {.type = MemoryType::Host, .host = box.address, .pitch = box.rowPitch};
}

struct Piece {
  Extent corner;
  Extent size;

  Pitched packedAt(Address slot) const { return {slot, size[0], size[0] * size[1]}; }
};

}  // namespace

void enqueueCopy(Gpu& gpu, StreamHandle stream, Pitched to, Pitched from, Extent size) {
  flatten(to, from, size);
  const bool goesByRow = size[1] == 1 || std::max(to.rowPitch, from.rowPitch) > kMaxPitch;
  for (uint64_t slice = 0; slice < size[2]; ++slice) {
    for (uint64_t row = 0; goesByRow && row < size[1]; ++row) {
      enqueueRun(gpu, stream, to.from({0, row, slice}), from.from({0, row, slice}), size[0]);
    }
    if (goesByRow) continue;
    const Copy2d copy{sideOf(from.from({0, 0, slice})), sideOf(to.from({0, 0, slice})), size[0], size[1]};
    gpu.call(&Driver::copy2d, &copy, stream);
  }
}

/// Hands out the parts of a box, each of which fits a slot.
class Staging::Pieces {
 public:
  explicit Pieces(const Extent& size) : size_(size) {
    uint64_t room = std::clamp(volumeOf(size) / (2 * kMostLanes), kLeastPieceBytes, kSlotBytes);
    for (size_t dim = 0; dim < size.size(); ++dim) {
      step_[dim] = std::min(size[dim], room);
      room /= step_[dim];
      counts_[dim] = divideRoundingUp(size[dim], step_[dim]);
    }
  }

  uint64_t count() const { return volumeOf(counts_); }

  std::optional<Piece> take() {
    uint64_t index = taken_++;
    if (index >= count()) return std::nullopt;
    Piece piece{};
    for (size_t dim = 0; dim < size_.size(); index /= counts_[dim++]) {
      piece.corner[dim] = index % counts_[dim] * step_[dim];
      piece.size[dim] = std::min(step_[dim], size_[dim] - piece.corner[dim]);
    }
    return piece;
  }

 private:
  Extent size_;
  Extent step_{};
  Extent counts_{};
  std::atomic<uint64_t> taken_ = 0;
};

bool Staging::isOnePiece(const Extent& size) {
  return volumeOf(size) <= kLeastPieceBytes;
}

Staging::Lane Staging::takeLane() {
  Lane lane;
  {
    const std::lock_guard lock(mutex_);
    if (!idleLanes_.empty()) {
      lane = idleLanes_.back();
      idleLanes_.pop_back();
      return lane;
    }
  }
  gpu_.call(&Driver::allocatePinned, &lane.slots, 2 * kSlotBytes);
  lane.stream = gpu_.createStream();
  return lane;
}

// A lane in which something has failed is not used again, as the GPU may still be at its slots.
void Staging::runLane(Pitched to, Pitched from, Pieces& pieces, StreamHandle stream) {
  std::optional<Piece> next = pieces.take();
  if (!next) return;
  const Lane lane = takeLane();
  if (stream == nullptr) stream = lane.stream;
  std::array<Piece, 2> inSlot{};
  std::array<std::optional<GpuEvent>, 2> ends;
  for (size_t turn = 0; next || ends[0] || ends[1]; turn ^= 1) {
    Address slot = lane.slots + turn * kSlotBytes;
    Piece& piece = inSlot[turn];
    if (std::optional<GpuEvent>& end = ends[turn]) {
      end->wait();
      end.reset();
      if (from.isOnDevice) copyOnHost(to.from(piece.corner), piece.packedAt(slot), piece.size, 1);
    }
    if (!next) continue;
    piece = *next;
    if (from.isOnDevice) {
      enqueueCopy(gpu_, stream, piece.packedAt(slot), from.from(piece.corner), piece.size);
    } else {
      copyOnHost(piece.packedAt(slot), from.from(piece.corner), piece.size, 1);
      enqueueCopy(gpu_, stream, to.from(piece.corner), piece.packedAt(slot), piece.size);
    }
    ends[turn].emplace(gpu_, stream);
    next = pieces.take();
  }
  const std::lock_guard lock(mutex_);
  idleLanes_.push_back(lane);
}

void Staging::transfer(Pitched to, Pitched from, const Extent& size, StreamHandle stream) {
  if (volumeOf(size) == 0) return;
  Extent shape = size;
  flatten(to, from, shape);
  Pieces pieces(shape);
  const uint64_t lanes = std::min({pieces.count(), kMostLanes, machineLimits().processors});
  std::exception_ptr failure;
  pool::parallelFor(lanes, 1, lanes, [&](uint64_t /*begin*/, uint64_t /*end*/) {
    try {
      runLane(to, from, pieces, stream);
    } catch (const std::exception&) {
      const std::lock_guard lock(mutex_);
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace lockstep::cuda
