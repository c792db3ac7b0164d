// What the tiers need from a device: variants of one kernel, built to order.
#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/launch.hpp"
#include "core/profile/recorder.hpp"
#include "core/tiers/tier_policy.hpp"
#include "protocol/hash.hpp"
#include "protocol/kernel_info.hpp"
#include "protocol/variant.hpp"

namespace lockstep {

struct VariantSpec {
  Tier tier = Tier::Quick;
  uint32_t candidate = 0;
  Assumptions assumptions;
};

inline profile::Activity buildActivity(const VariantSpec& spec) {
  return spec.tier == Tier::Quick ? profile::Activity::QuickBuild : profile::Activity::TunedBuild;
}

/// Compiled code. Each device has a subclass, and only its own source makes them.
struct Variant {
  virtual ~Variant() = default;

  std::vector<uint32_t> usefulWords;
  uint32_t candidateCount = 1;
  double buildSeconds = 0;
  profile::VariantRecord* record = nullptr;  ///< for `lockstep profile`
};

inline void countBusy(const Variant& variant, uint64_t nanoseconds) {
  profile::count(variant.record, &profile::VariantRecord::busyNanoseconds, nanoseconds);
}

/// Any number of threads may call it at once. It may outlive the kernel's OpenCL objects.
class VariantSource {
 public:
  virtual ~VariantSource() = default;

  virtual const KernelInfo& kernel() const = 0;
  virtual TierPolicy policy() const { return {}; }
  /// The key of the variant in the kernel cache.
  virtual Hash keyOf(const VariantSpec& spec) const = 0;
  /// Null unless the cache has it.
  virtual std::unique_ptr<Variant> load(const VariantSpec& spec) const = 0;
  /// Runs the compiler, and stores the result in the cache. Throws an Error. May be null for a candidate that does not
  /// exist.
  virtual std::unique_ptr<Variant> build(const VariantSpec& spec, const std::stop_token& stop) const = 0;

  std::unique_ptr<Variant> obtain(const VariantSpec& spec, const std::stop_token& stop = {}) const {
    std::unique_ptr<Variant> cached = load(spec);
    return cached ? std::move(cached) : build(spec, stop);
  }
};

}  // namespace lockstep
