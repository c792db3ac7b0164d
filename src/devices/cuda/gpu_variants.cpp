#include "devices/cuda/gpu_variants.hpp"

#include <cstring>

#include "core/compiler_client.hpp"
#include "core/kernel_cache.hpp"
#include "core/machine.hpp"
#include "core/tiers/variant_log.hpp"
#include "protocol/gpu_variant.hpp"

namespace lockstep::cuda {
namespace {

constexpr uint64_t kMostCandidates = 6;

/// 12040 for CUDA 12.4.
int driverVersion() {
  int version = 0;
  call(&Driver::version, &version);
  return version;
}

/// CUDA 11.0 came with PTX 7.0, and the two count in step, except that 12.6 brought no new version.
uint32_t maxPtxVersion() {
  const int major = driverVersion() / 1000;
  const int minor = driverVersion() % 1000 / 10;
  return (major - 4) * 10 + minor - (major == 12 && minor >= 6 ? 1 : 0);
}

CodeSpec compilerSpec(const VariantSpec& spec) {
  return {spec.tier, spec.candidate, spec.assumptions.facts, spec.assumptions.words};
}

std::string describe(const GpuVariant& variant) {
  return variant.traits.plan + "; " + std::to_string(variant.attribute(FunctionAttribute::Registers)) + " registers, " +
         std::to_string(variant.attribute(FunctionAttribute::LocalBytes)) + " bytes of stack";
}

double secondsSince(uint64_t start) {
  return 1e-9 * static_cast<double>(nowNanoseconds() - start);
}

}  // namespace

GpuVariant::GpuVariant(Gpu& owner, const std::string& cubin) : gpu(owner) {
  gpu.call(&Driver::loadModule, &module, cubin.data());
}

int GpuVariant::attribute(FunctionAttribute name) const {
  int value = 0;
  gpu.call(&Driver::functionAttribute, &value, name, function);
  return value;
}

// The host's processors have little else to do while the GPU works, and the GPU's clock is exact.
TierPolicy GpuVariantSource::policy() const {
  return {.generalFacts = kNarrowIds | kSmallBuffers | kUniformGroups,
          .priceInQuickBuilds = 0.05,
          .earningLaunchSeconds = 100e-6,
          .candidatesAtOnce =
              static_cast<uint32_t>(std::clamp<uint64_t>(machineLimits().processors / 2, 1, kMostCandidates)),
          .race = {.leastRounds = 3,
                   .leastSecondsEach = 300e-6,
                   .mostRounds = 64,
                   .mostSecondsEach = 0.01,
                   .coldStartSeconds = 0}};
}

Hash GpuVariantSource::keyOf(const VariantSpec& spec) const {
  return cacheKey({"gpu variant", toHex(source_.executable->hash), kernel().name, serialize(compilerSpec(spec)),
                   std::to_string(gpu_.architecture()), std::to_string(driverVersion())});
}

std::string GpuVariantSource::assemble(const std::string& ptx) const {
  const ExitGate::Pass pass(ExitGate::ofAssembler());
  require(pass.isGranted(), CL_OUT_OF_RESOURCES, "the process is exiting");
  std::array<char, 4096> log{};
  const std::array options{JitOption::ErrorLog, JitOption::ErrorLogBytes};
  std::array<uintptr_t, 2> values{reinterpret_cast<uintptr_t>(log.data()), log.size() - 1};
  LinkHandle link = nullptr;
  gpu_.call(&Driver::createLink, static_cast<unsigned>(options.size()), options.data(), values.data(), &link);
  const auto destroy = [this](LinkHandle done) { gpu_.tryCall(&Driver::destroyLink, done); };
  const std::unique_ptr<OpaqueLink, decltype(destroy)> owner(link, destroy);

  const char* cubin = nullptr;
  size_t bytes = 0;
  Result result = gpu_.tryCall(&Driver::addToLink, link, kPtxInput, ptx.c_str(), ptx.size() + 1, kernel().name.c_str(),
                               0U, nullptr, nullptr);
  if (result == Result::Success) result = gpu_.tryCall(&Driver::completeLink, link, &cubin, &bytes);
  require(result == Result::Success || log[0] == 0, CL_OUT_OF_RESOURCES, "the driver refuses kernel '", kernel().name,
          "': ", log.data());
  gpu_.check(result, "assembling PTX");
  return {cubin, bytes};
}

std::unique_ptr<GpuVariant> GpuVariantSource::open(const VariantSpec& spec, const std::string& cubin,
                                                   VariantTraits traits, double buildSeconds) const {
  auto variant = std::make_unique<GpuVariant>(gpu_, cubin);
  gpu_.call(&Driver::findFunction, &variant->function, variant->module, gpuEntryName(kernel().name).c_str());
  const int arenaBytes =
      gpu_.attribute(DeviceAttribute::MaxSharedBytesOptIn) - variant->attribute(FunctionAttribute::StaticSharedBytes);
  gpu_.call(&Driver::setFunctionAttribute, variant->function, FunctionAttribute::MaxDynamicSharedBytes, arenaBytes);
  variant->maxArenaBytes = arenaBytes;
  variant->maxThreads = variant->attribute(FunctionAttribute::MaxThreadsPerBlock);
  variant->facts = spec.assumptions.facts;
  variant->usefulWords = traits.usefulWords;
  variant->candidateCount = traits.candidateCount;
  variant->buildSeconds = buildSeconds;
  variant->traits = std::move(traits);
  return variant;
}

// A cache entry is the build's time, and then the compiler's reply with machine code in place of its PTX.
std::unique_ptr<Variant> GpuVariantSource::load(const VariantSpec& spec) const try {
  const auto entry = KernelCache::ofUser().load(keyOf(spec));
  double seconds = 0;
  auto reply = entry ? deserialize<GpuVariantReply>(std::string_view(*entry).substr(sizeof seconds)) : std::nullopt;
  if (!entry || !reply) return nullptr;
  std::memcpy(&seconds, entry->data(), sizeof seconds);
  auto variant = open(spec, reply->ptx, std::move(reply->traits), seconds);
  const std::string plan = describe(*variant);
  variant->record = profile::addVariant(source_.record, {.wasCached = true}, compilerSpec(spec), plan);
  logVariant(kernel(), spec, "loaded from the cache: " + plan);
  return variant;
} catch (const Error&) {
  return nullptr;  // A build replaces the entry, or fails with the reason.
}

std::unique_ptr<Variant> GpuVariantSource::build(const VariantSpec& spec, const std::stop_token& stop) const {
  const profile::Span span(buildActivity(spec), source_.record);
  const GpuTarget target{"sm_" + std::to_string(gpu_.architecture()), maxPtxVersion()};
  const uint64_t start = nowNanoseconds();
  GpuVariantReply reply =
      askCompiler(GpuVariantRequest{source_.executable->bytes, kernel().name, compilerSpec(spec), target}, stop);
  const double compilerSeconds = secondsSince(start);
  require(!reply.ptx.empty(), CL_OUT_OF_RESOURCES, "no code could be generated for kernel '", kernel().name,
          "': ", reply.log);
  if (spec.candidate >= reply.traits.candidateCount) return nullptr;

  gpu_.context();  // Making it is no part of the build's price.
  const uint64_t assemblerStart = nowNanoseconds();
  reply.ptx = assemble(reply.ptx);
  const double seconds = compilerSeconds + secondsSince(assemblerStart);
  auto variant = open(spec, reply.ptx, reply.traits, seconds);
  KernelCache::ofUser().store(keyOf(spec),
                              std::string(reinterpret_cast<const char*>(&seconds), sizeof seconds) + serialize(reply));
  const std::string plan = describe(*variant);
  variant->record = profile::addVariant(source_.record, {}, compilerSpec(spec), plan);
  logVariant(kernel(), spec,
             "built in " + formatSeconds(seconds) + " (" + formatSeconds(compilerSeconds) + " to PTX): " + plan);
  return variant;
}

}  // namespace lockstep::cuda
