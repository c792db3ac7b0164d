#pragma once

#include "core/device_program.hpp"
#include "core/tiers/variant.hpp"
#include "devices/cpu/shared_object.hpp"
#include "protocol/cpu_variant.hpp"

namespace lockstep {

struct CpuVariant final : Variant {
  SharedObject code;
  CpuEntry entry = nullptr;
  VariantTraits traits;
};

/// Gets CpuVariants from the cache or the compiler.
class CpuVariantSource final : public VariantSource {
 public:
  explicit CpuVariantSource(KernelSource source) : source_(std::move(source)) {}

  const KernelInfo& kernel() const override { return source_.info; }
  Hash keyOf(const VariantSpec& spec) const override;
  std::unique_ptr<Variant> load(const VariantSpec& spec) const override;
  std::unique_ptr<Variant> build(const VariantSpec& spec, const std::stop_token& stop) const override;

 private:
  CodeSpec cpuSpec(const VariantSpec& spec) const;

  KernelSource source_;
};

}  // namespace lockstep
