#include "core/tiers/tiered_kernel.hpp"

namespace lockstep {
namespace {

Assumptions generalAssumptions(const KernelInfo& kernel, const Launch& launch) {
  Assumptions assumptions{.facts = launch.facts & (kNarrowIds | kSmallBuffers)};
  const auto know = [&](uint32_t offset) { assumptions.add({offset, launch.word(offset)}); };
  for (const ArgInfo& arg : kernel.args) {
    if (arg.kind == ArgKind::Sampler) know(arg.offset);
    if (arg.kind != ArgKind::Image) continue;
    know(arg.offset + offsetof(ImageDescriptor, channelOrder));
    know(arg.offset + offsetof(ImageDescriptor, channelType));
  }
  return assumptions;
}

}  // namespace

TieredKernel::TieredKernel(std::shared_ptr<const VariantSource> source, const KernelSource& kernel)
    : source_(std::move(source)), forcedTier_(kernel.codegen.tier), forcedCandidate_(kernel.codegen.candidate) {
  if (!kernel.executable->optimize && !forcedTier_) forcedTier_ = Tier::Quick;
}

KernelCode& TieredKernel::prepare(const Launch& launch) {
  Code* known = find(launch);
  Code& code = known != nullptr ? *known : add(launch);
  requireResources(code.family->general(), launch);
  return code;
}

/// A kernel that reaches shared virtual memory may be waiting for the very thread that enqueues it.
bool TieredKernel::Code::isBrief(const Launch& launch) {
  return (launch.facts & kSmallBuffers) != 0 && family->isTiny(launch);
}

TieredKernel::Code* TieredKernel::find(const Launch& launch) const {
  Code* code = newest_.load(std::memory_order_acquire);
  while (code != nullptr && !code->family->assumptions().holdFor(launch)) code = code->older;
  return code;
}

TieredKernel::Code& TieredKernel::add(const Launch& launch) {
  const std::scoped_lock lock(building_);
  if (Code* addedMeanwhile = find(launch)) return *addedMeanwhile;
  auto family = createFamily(launch);
  Code& code = codes_.emplace_back();
  code.kernel = this;
  code.family = std::move(family);
  code.older = newest_.load(std::memory_order_relaxed);
  newest_.store(&code, std::memory_order_release);
  return code;
}

std::shared_ptr<VariantFamily> TieredKernel::createFamily(const Launch& launch) {
  VariantSpec spec{.assumptions = generalAssumptions(source_->kernel(), launch)};
  std::unique_ptr<Variant> variant = source_->obtain(spec);
  if (forcedTier_ == Tier::Tuned) {
    spec.tier = Tier::Tuned;
    spec.assumptions.facts = launch.facts;
    for (const uint32_t offset : variant->usefulWords) spec.assumptions.add({offset, launch.word(offset)});
    variant = source_->obtain(spec);
    spec.candidate = forcedCandidate_ % variant->candidateCount;
    if (spec.candidate != 0) variant = source_->obtain(spec);
  }
  return std::make_shared<VariantFamily>(source_, std::move(spec), std::move(variant), !forcedTier_);
}

}  // namespace lockstep
