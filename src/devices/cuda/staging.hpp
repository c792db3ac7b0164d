// Moves boxes of bytes between the application's memory and a GPU's, through pinned memory.
#pragma once

#include <memory>

#include "core/device.hpp"
#include "devices/cuda/gpu.hpp"

namespace lockstep::cuda {

/// Puts a copy into `stream`. At least one side is on the device.
void enqueueCopy(Gpu& gpu, StreamHandle stream, Pitched to, Pitched from, Extent size);

/// A transfer is cut into pieces, which several threads take in turn. Each has a *lane*: a stream and two pinned slots,
/// so that it copies to or from one while the GPU works on the other.
class Staging {
 public:
  explicit Staging(Gpu& gpu) : gpu_(gpu) {}

  /// Whether one thread will do the transfer.
  static bool isOnePiece(const Extent& size);

  /// Returns when the transfer is done. One that isOnePiece() may be given a stream to go through.
  void transfer(Pitched to, Pitched from, const Extent& size, StreamHandle stream = nullptr);

 private:
  /// Lanes are kept for the life of the process.
  struct Lane {
    StreamHandle stream = nullptr;
    Address slots = nullptr;
  };
  class Pieces;

  Lane takeLane();
  void runLane(Pitched to, Pitched from, Pieces& pieces, StreamHandle stream);

  Gpu& gpu_;
  std::mutex mutex_;
  std::vector<Lane> idleLanes_;
};

}  // namespace lockstep::cuda
