#include "core/memory_work.hpp"

#include <algorithm>
#include <tuple>

#include "core/check/shadow/written_bytes.hpp"
#include "core/launch.hpp"

namespace lockstep {

Location::Location(const SvmHeap& svm, const void* pointer) : Location(pointer) {
  std::tie(mirrored_, offset_) = svm.findMirrored(pointer);
}

// The rows of each box ascend, so the two lists are walked as in a merge.
bool Location::overlaps(const Location& other, const Extent& size) const {
  if (&memory_->storage() != &other.memory_->storage()) return false;
  const auto startOfRow = [&](const Location& box, size_t row) {
    return box.storageOffset() + row / size[1] * box.slicePitch_ + row % size[1] * box.rowPitch_;
  };
  const size_t rows = size[1] * size[2];
  for (size_t mine = 0, theirs = 0; mine < rows && theirs < rows;) {
    const size_t a = startOfRow(*this, mine);
    const size_t b = startOfRow(other, theirs);
    if (a < b + size[0] && b < a + size[0]) return true;
    ++(a < b ? mine : theirs);
  }
  return false;
}

Pitched Location::acquire(Stream& stream, Access access) const {
  if (storage() == nullptr) return {pointer_ + offset_, rowPitch_, slicePitch_};
  return {storage()->acquire(stream.device().memory(), access) + storageOffset(), rowPitch_, slicePitch_, true};
}

profile::CommandRecord* recordTransfer(profile::CommandRecord command, const Extent& size) {
  command.bytes = volumeOf(size);
  return profile::addCommand(command);
}

void CopyWork::attribute(profile::CommandRecord& command) const {
  if (from_.memory() == nullptr && to_.memory() != nullptr) to_.storage()->traffic().hostWrites(command.bytes);
  if (to_.memory() == nullptr && from_.memory() != nullptr) from_.storage()->traffic().hostReads(command);
}

void CopyWork::run(Stream& stream) const {
  const Pitched from = from_.acquire(stream, Access::Read);
  const Pitched to = to_.acquire(stream, Access::Write);
  copyWritten(to, from, size_);
  stream.copy(to, from, size_);
}

bool CopyWork::isBrief(Stream& stream) const {
  return stream.isBrief(size_, to_.storage() != nullptr, from_.storage() != nullptr) && to_.needsNoMove(stream) &&
         from_.needsNoMove(stream);
}

FillWork::FillWork(Location to, const Extent& size, std::span<const std::byte> pattern)
    : to_(std::move(to)), size_(size), patternBytes_(pattern.size()) {
  std::ranges::copy(pattern, pattern_.begin());
}

void FillWork::run(Stream& stream) const {
  const Pitched to = to_.acquire(stream, Access::Write);
  markWritten(to, size_);
  stream.fill(to, size_, {pattern_.data(), patternBytes_});
}

bool FillWork::isBrief(Stream& stream) const {
  return stream.isBrief(size_, to_.storage() != nullptr, true) && to_.needsNoMove(stream);
}

void MapWork::attribute(profile::CommandRecord& command) const {
  if (place.memory() == nullptr) return;
  if ((mapping.flags & CL_MAP_READ) != 0) place.storage()->traffic().hostReads(command);
  if (mapping.writes()) place.storage()->traffic().hostWrites(command.bytes);
}

void MigrateWork::run(Stream& stream) const {
  if (toHost) stream.drain();
  for (const Ref<Memory>& object : objects) {
    if (toHost) {
      object->acquireOnHost(Access::Read);
    } else {
      object->acquire(stream, Access::Read);
    }
  }
}

bool MigrateWork::isBrief(Stream& /*stream*/) const {
  return std::ranges::all_of(objects, [](const Ref<Memory>& object) { return object->storage().isAlwaysOnHost(); });
}

}  // namespace lockstep
