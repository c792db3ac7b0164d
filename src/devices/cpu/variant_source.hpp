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

inline const CpuVariant& asCpuVariant(const Variant& variant) {
  return static_cast<const CpuVariant&>(variant);
}

/// The address of a function that variants may import, or null.
using HostFunctions = void* (*)(std::string_view name);

/// Gets CpuVariants from the cache or the compiler.
class CpuVariantSource final : public VariantSource {
 public:
  /// `hostFunctions` is null on a device that has none.
  CpuVariantSource(KernelSource source, HostFunctions hostFunctions)
      : source_(std::move(source)), hostFunctions_(hostFunctions) {}

  const KernelInfo& kernel() const override { return source_.info; }
  Hash keyOf(const VariantSpec& spec) const override;
  std::unique_ptr<Variant> load(const VariantSpec& spec) const override;
  std::unique_ptr<Variant> build(const VariantSpec& spec, const std::stop_token& stop) const override;

 private:
  CodeSpec cpuSpec(const VariantSpec& spec) const;
  void bindImports(const CpuVariant& variant) const;

  KernelSource source_;
  HostFunctions hostFunctions_;
};

}  // namespace lockstep
