#pragma once

#include <atomic>
#include <mutex>

#include "core/device_program.hpp"
#include "core/tiers/variant_family.hpp"

namespace lockstep {

/// A kernel that is compiled in tiers. It has a family of variants for each set of what even a quick variant has to
/// know: whether ids and buffers are small, and the samplers and image formats. Most kernels only ever have one.
class TieredKernel : public DeviceKernel {
 public:
  /// Starts on the usual quick variant, so that it is built while the application sets up its data.
  void expectLaunch() final;
  KernelCode& prepare(const Launch& launch) final;

 protected:
  TieredKernel(std::shared_ptr<const VariantSource> source, const KernelSource& kernel);

  /// Throws CL_OUT_OF_RESOURCES if the variant cannot run the launch.
  virtual void requireResources(const Variant& variant, const Launch& launch) const = 0;
  virtual bool isBrief(VariantFamily& family, const Launch& launch) const = 0;
  virtual void run(VariantFamily& family, Stream& stream, const Launch& launch) const = 0;

 private:
  struct Code final : KernelCode {
    bool isBrief(const Launch& launch) override { return kernel->isBrief(*family, launch); }
    void run(Stream& stream, const Launch& launch) override { kernel->run(*family, stream, launch); }

    const TieredKernel* kernel = nullptr;
    std::shared_ptr<VariantFamily> family;
    std::atomic<Code*> next = nullptr;
  };

  class HeadStart;

  Code* find(const Launch& launch) const;
  Code& add(const Launch& launch);
  std::shared_ptr<VariantFamily> createFamily(const Launch& launch);

  std::shared_ptr<const VariantSource> source_;
  std::optional<Tier> forcedTier_;
  uint32_t forcedCandidate_;
  const profile::KernelRecord* record_;

  const std::shared_ptr<HeadStart> headStart_;
  std::atomic_flag isExpected_;
  std::mutex building_;
  std::list<Code> codes_;
  /// The same as a list that only grows, which launches search without a lock. The oldest comes first, so that a launch
  /// stays with the family that it has had tuned.
  std::atomic<Code*> first_ = nullptr;
};

}  // namespace lockstep
