#include "core/record_log.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <mutex>

#include "core/file_descriptor.hpp"

namespace lockstep {
namespace {

/// A multiple of every page size.
constexpr size_t kLeastSegmentBytes = size_t{64} << 10;
constexpr size_t kUsualSegmentBytes = size_t{1} << 20;

/// Going beyond the limit would raise a signal.
bool mayHaveFileOf(size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

}  // namespace

std::byte* RecordLog::append(uint32_t kind, std::string_view head, std::string_view tail) noexcept {
  const size_t payloadBytes = head.size() + tail.size();
  const size_t bytes = recordBytes(payloadBytes);
  std::unique_lock lock(mutex_);
  if (payloadBytes > UINT32_MAX || (bytes > unused_.size() && !mapSegment(bytes))) {
    if (spare_ != nullptr) spare_->kind = kRecordsLost;
    return nullptr;
  }
  auto* header = reinterpret_cast<RecordHeader*>(unused_.data());
  unused_ = unused_.subspan(bytes);
  header->payloadBytes = static_cast<uint32_t>(payloadBytes);
  lock.unlock();

  auto* payload = reinterpret_cast<char*>(header + 1);
  std::ranges::copy(tail, std::ranges::copy(head, payload).out);
  std::atomic_ref(header->kind).store(kind, std::memory_order_release);
  return reinterpret_cast<std::byte*>(payload);
}

// No descriptor stays open, for the application may close those that it does not know. The mapping holds the lock.
bool RecordLog::mapSegment(size_t leastBytes) {
  const bool isFirst = fileBytes_ == 0;
  if (isFirst) path_ = folder_ + '/' + std::to_string(getpid()) + "-XXXXXX";
  const FileDescriptor file(isFirst ? mkostemp(path_.data(), O_CLOEXEC) : open(path_.c_str(), O_RDWR | O_CLOEXEC));
  const size_t bytes = std::max(std::clamp(std::bit_floor(fileBytes_), kLeastSegmentBytes, kUsualSegmentBytes),
                                std::bit_ceil(leastBytes + sizeof(RecordHeader)));
  const auto offset = static_cast<off_t>(fileBytes_);
  // A store to a hole in the file would be a fault if the disk is full.
  const bool hasRoom =
      file && mayHaveFileOf(fileBytes_ + bytes) && posix_fallocate(file.get(), offset, static_cast<off_t>(bytes)) == 0;
  void* mapped = hasRoom ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), offset) : MAP_FAILED;
  if (mapped == MAP_FAILED) {
    if (isFirst && file) unlink(path_.c_str());
    return false;
  }
  // The pages leave the application's memory, and come back from the file if they are touched again.
  if (!isFirst) madvise(segment_.data(), segment_.size(), MADV_DONTNEED);
  fileBytes_ += bytes;
  unused_ = segment_ = {static_cast<std::byte*>(mapped), bytes};
  if (isFirst) {
    flock(file.get(), LOCK_SH);
    spare_ = static_cast<RecordHeader*>(mapped);
    unused_ = unused_.subspan(sizeof(RecordHeader));
  }
  return true;
}

}  // namespace lockstep
