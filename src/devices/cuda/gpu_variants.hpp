#pragma once

#include "core/device_program.hpp"
#include "core/tiers/variant.hpp"
#include "devices/cuda/gpu.hpp"

namespace lockstep::cuda {

/// A loaded module with one kernel.
struct GpuVariant final : Variant {
  GpuVariant(Gpu& owner, const std::string& cubin);
  GpuVariant(const GpuVariant&) = delete;
  GpuVariant& operator=(const GpuVariant&) = delete;
  ~GpuVariant() override { gpu.tryCall(&Driver::unloadModule, module); }

  int attribute(FunctionAttribute name) const;

  Gpu& gpu;
  ModuleHandle module = nullptr;
  FunctionHandle function = nullptr;
  VariantTraits traits;
  uint32_t facts = 0;  ///< those that it was compiled for
  uint64_t maxThreads = 0;
  uint64_t maxArenaBytes = 0;
};

/// Gets GpuVariants from the cache, or from the compiler and then the driver's assembler.
class GpuVariantSource final : public VariantSource {
 public:
  GpuVariantSource(Gpu& gpu, KernelSource source) : gpu_(gpu), source_(std::move(source)) {}

  const KernelInfo& kernel() const override { return source_.info; }
  TierPolicy policy() const override;
  Hash keyOf(const VariantSpec& spec) const override;
  std::unique_ptr<Variant> load(const VariantSpec& spec) const override;
  std::unique_ptr<Variant> build(const VariantSpec& spec, const std::stop_token& stop) const override;

 private:
  std::string assemble(const std::string& ptx) const;
  std::unique_ptr<GpuVariant> open(const VariantSpec& spec, const std::string& cubin, VariantTraits traits,
                                   double buildSeconds) const;

  Gpu& gpu_;
  KernelSource source_;
};

}  // namespace lockstep::cuda
