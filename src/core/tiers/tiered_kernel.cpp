#include "core/tiers/tiered_kernel.hpp"

#include "core/background_builds.hpp"
#include "core/kernel_cache.hpp"

namespace lockstep {
namespace {

/// The quick variant of nearly all launches without images or samplers.
VariantSpec usualSpec(const VariantSource& source) {
  return {.assumptions = {.facts = source.policy().generalFacts}};
}

Assumptions generalAssumptions(const VariantSource& source, const Launch& launch) {
  Assumptions assumptions{.facts = launch.facts & source.policy().generalFacts};
  const auto know = [&](uint32_t offset) { assumptions.add({offset, launch.word(offset)}); };
  for (const ArgInfo& arg : source.kernel().args) {
    if (arg.kind == ArgKind::Sampler) know(arg.offset);
    if (arg.kind != ArgKind::Image) continue;
    know(arg.offset + offsetof(ImageDescriptor, channelOrder));
    know(arg.offset + offsetof(ImageDescriptor, channelType));
  }
  return assumptions;
}

}  // namespace

/// The usual quick variant, built by the background or by the first launch, whichever comes to it first.
class TieredKernel::HeadStart {
 public:
  void build(const VariantSource& source, const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    if (isTaken_) return;
    try {
      variant_ = source.obtain(usualSpec(source), stop);
    } catch (const std::exception&) {
      variant_ = nullptr;  // The launch tries again, and has a caller to tell.
    }
  }

  std::unique_ptr<Variant> take(const VariantSource& source) {
    const std::scoped_lock lock(mutex_);
    isTaken_ = true;
    return variant_ ? std::move(variant_) : source.obtain(usualSpec(source));
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<Variant> variant_;
  bool isTaken_ = false;
};

TieredKernel::TieredKernel(std::shared_ptr<const VariantSource> source, const KernelSource& kernel)
    : source_(std::move(source)),
      forcedTier_(kernel.codegen.tier),
      forcedCandidate_(kernel.codegen.candidate),
      record_(kernel.record),
      headStart_(std::make_shared<HeadStart>()) {
  if (!kernel.executable->optimize && !forcedTier_) forcedTier_ = Tier::Quick;
}

void TieredKernel::expectLaunch() {
  if (isExpected_.test_and_set()) return;
  const auto needsLaunch = [](const ArgInfo& arg) {
    return arg.kind == ArgKind::Image || arg.kind == ArgKind::Sampler;
  };
  if (std::ranges::any_of(source_->kernel().args, needsLaunch)) return;
  if (KernelCache::ofUser().has(source_->keyOf(usualSpec(*source_)))) return;
  const auto build = [weak = std::weak_ptr(headStart_), source = source_](const std::stop_token& stop) {
    if (const auto headStart = weak.lock()) headStart->build(*source, stop);
  };
  buildIfIdle(build);
}

KernelCode& TieredKernel::prepare(const Launch& launch) {
  Code* known = find(launch);
  Code& code = known != nullptr ? *known : add(launch);
  requireResources(code.family->general(), launch);
  return code;
}

TieredKernel::Code* TieredKernel::find(const Launch& launch) const {
  Code* code = first_;
  while (code != nullptr && !code->family->assumptions().holdFor(launch)) code = code->next;
  return code;
}

TieredKernel::Code& TieredKernel::add(const Launch& launch) {
  const profile::Span span(profile::Activity::CompileWait, record_);
  const std::scoped_lock lock(building_);
  if (Code* addedMeanwhile = find(launch)) return *addedMeanwhile;
  auto family = createFamily(launch);
  std::atomic<Code*>& link = codes_.empty() ? first_ : codes_.back().next;
  Code& code = codes_.emplace_back();
  code.kernel = this;
  code.family = std::move(family);
  link = &code;
  return code;
}

std::shared_ptr<VariantFamily> TieredKernel::createFamily(const Launch& launch) {
  VariantSpec spec{.assumptions = generalAssumptions(*source_, launch)};
  std::unique_ptr<Variant> variant =
      spec.assumptions == usualSpec(*source_).assumptions ? headStart_->take(*source_) : source_->obtain(spec);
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
