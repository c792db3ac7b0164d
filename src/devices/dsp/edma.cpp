#include "devices/dsp/edma.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "devices/dsp/misuse.hpp"

namespace lockstep {
namespace {

/// TI's runtime keeps these for async_work_group_copy.
constexpr uint32_t kReservedChannels = 4;

constexpr uint32_t kSerialBits = 16;

struct HandleBits {
  uint64_t channel : 5;
  uint64_t core : 3;
  uint64_t serial : kSerialBits;
  uint64_t tag : 40;
};
/// Tells handles from small numbers and from most pointers.
constexpr uint64_t kHandleTag = 0x6D;

static_assert(std::ranges::all_of(kChipModels,
                                  [](const ChipModel& chip) { return chip.edmaChannels <= 32 && chip.cores <= 8; }));

}  // namespace

Edma::Edma(const ChipModel& chip, uint32_t core) : core_(core), channels_(chip.edmaChannels - kReservedChannels) {}

Edma::Handle Edma::allocate(int32_t maxLinks, Lifetime lifetime) {
  const auto channel = std::ranges::find(channels_, false, &Channel::isAllocated);
  if (channel == channels_.end() || maxLinks < 1) return 0;
  if (observer_ != nullptr) channel->observation = observer_->allocated();
  channel->isAllocated = true;
  channel->lifetime = lifetime;
  channel->maxLinks = maxLinks;
  channel->serial = (channel->serial + 1) % (1U << kSerialBits);
  channel->chain.clear();
  const auto index = static_cast<uint64_t>(channel - channels_.begin());
  return std::bit_cast<Handle>(HandleBits{index, core_, channel->serial, kHandleTag});
}

void Edma::free(Handle handle) {
  wait(handle);
  channelOf(handle).release();
}

void Edma::reclaimKernelChannels() {
  for (Channel& channel : channels_) {
    if (channel.lifetime == Lifetime::Kernel) channel.release();
  }
}

Edma::Channel& Edma::channelOf(Handle handle) {
  const auto bits = std::bit_cast<HandleBits>(handle);
  require(handle != 0, kMisuse, "the handle is null, as it is when no channel was free");
  require(bits.tag == kHandleTag && bits.channel < channels_.size(), kMisuse,
          "the handle is invalid: it is not from EdmaMgr_alloc");
  require(bits.core == core_, kMisuse, "the handle is invalid here: its channel belongs to core ", uint32_t{bits.core});
  Channel& channel = channels_[bits.channel];
  require(channel.isAllocated && channel.serial == bits.serial, kMisuse, "the handle has been freed");
  return channel;
}

std::vector<Transfer>& Edma::chainFor(Handle handle, int32_t count) {
  Channel& channel = channelOf(handle);
  require(count >= 1, kMisuse, "a chain cannot have ", count, " transfers");
  require(count <= channel.maxLinks, kMisuse, count, " transfers are linked, but the handle was allocated for ",
          channel.maxLinks);
  channel.chain.clear();
  return channel.chain;
}

void Edma::repeat(Handle handle, int32_t count, void* const* sources, void* const* targets) {
  std::vector<Transfer>& chain = channelOf(handle).chain;
  require(!chain.empty(), kMisuse, "the handle has had no earlier transfer to take the shape from");
  require(count >= 1 && static_cast<size_t>(count) <= chain.size(), kMisuse, count,
          " transfers are linked, but the handle's last chain had ", chain.size());
  for (int32_t k = 0; k < count; ++k) {
    chain[k].source = static_cast<const std::byte*>(sources[k]);
    chain[k].target = static_cast<std::byte*>(targets[k]);
  }
  perform(handle, chain);
}

void Edma::wait(Handle handle) {
  channelOf(handle);
  if (observer_ != nullptr) observer_->waited(handle);
}

void Edma::perform(Handle handle, std::span<const Transfer> chain) {
  const auto isEmpty = [](const Transfer& transfer) { return transfer.lineBytes == 0 || transfer.lines == 0; };
  for (const Transfer& transfer : chain) {
    require(transfer.lineBytes >= 0, kMisuse, "the length ", transfer.lineBytes, " is negative");
    require(transfer.lines >= 0, kMisuse, "the line count ", transfer.lines, " is negative");
    require(isEmpty(transfer) || transfer.source != nullptr, kMisuse, "the source is null");
    require(isEmpty(transfer) || transfer.target != nullptr, kMisuse, "the destination is null");
  }
  for (const Transfer& transfer : chain) {
    if (isEmpty(transfer) || (observer_ != nullptr && !observer_->admits(handle, transfer))) continue;
    ++totals_.transfers;
    totals_.bytes += static_cast<uint64_t>(transfer.lines) * transfer.lineBytes;
    for (ptrdiff_t line = 0; line < transfer.lines; ++line) {
      std::memmove(transfer.target + line * transfer.targetPitch, transfer.source + line * transfer.sourcePitch,
                   transfer.lineBytes);
    }
  }
}

}  // namespace lockstep
