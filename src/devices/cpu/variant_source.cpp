#include "devices/cpu/variant_source.hpp"

#include <sys/auxv.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <atomic>
#include <cstring>

#include "core/check/kernel_hooks.hpp"
#include "core/compiler_client.hpp"
#include "core/error.hpp"
#include "core/kernel_cache.hpp"
#include "core/process.hpp"
#include "core/tiers/variant_log.hpp"

namespace lockstep {
namespace {

/// Differs between processors for which the compiler would differ: machines may share a home folder.
Hash identifyHost() {
  std::vector<uint64_t> facts{getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
#ifdef __x86_64__
  // Model and features, structured features, the register state that the system saves, and AMD's features.
  for (const auto& [leaf, subleaf] : {std::pair(1U, 0U), {7, 0}, {7, 1}, {0xD, 0}, {0x80000001, 0}}) {
    std::array<unsigned, 4> registers{};
    auto& [eax, ebx, ecx, edx] = registers;
    __get_cpuid_count(leaf, subleaf, &eax, &ebx, &ecx, &edx);
    if (leaf == 1) ebx = 0;  // It names the core that asks.
    facts.insert(facts.end(), registers.begin(), registers.end());
  }
#endif
  return hashOf({reinterpret_cast<const char*>(facts.data()), facts.size() * sizeof(uint64_t)});
}

/// A cache entry is the shared object, the rest of the serialized reply, and this.
struct EntryFooter {
  uint64_t objectBytes;
  double buildSeconds;
};

std::string writeEntry(CpuVariantReply reply, double buildSeconds) {
  std::string entry = std::exchange(reply.sharedObject, {});
  const EntryFooter footer{entry.size(), buildSeconds};
  entry += serialize(reply);
  return entry.append(reinterpret_cast<const char*>(&footer), sizeof footer);
}

/// `path` is that of a file with the same contents as `entry`, or empty. Null if the code cannot be loaded.
std::unique_ptr<CpuVariant> openEntry(std::string_view entry, const std::string& path, const std::string& kernel) {
  EntryFooter footer{};
  std::memcpy(&footer, entry.end() - sizeof footer, sizeof footer);
  entry.remove_suffix(sizeof footer);
  auto reply = deserialize<CpuVariantReply>(entry.substr(footer.objectBytes));
  if (!reply) return nullptr;

  auto variant = std::make_unique<CpuVariant>();
  if (!path.empty()) variant->code = SharedObject::fromFile(path);
  if (!variant->code) variant->code = SharedObject::fromBytes(entry.substr(0, footer.objectBytes));
  if (!variant->code) return nullptr;
  variant->entry = reinterpret_cast<CpuEntry>(variant->code.symbol(cpuEntryName(kernel)));
  variant->traits = std::move(reply->traits);
  variant->usefulWords = variant->traits.usefulWords;
  variant->candidateCount = variant->traits.candidateCount;
  variant->buildSeconds = footer.buildSeconds;
  return variant->entry != nullptr ? std::move(variant) : nullptr;
}

}  // namespace

CodeSpec CpuVariantSource::cpuSpec(const VariantSpec& spec) const {
  const ForcedGang gang = spec.tier == source_.codegen.tier ? source_.codegen.gang : ForcedGang{};
  return {spec.tier, spec.candidate, spec.assumptions.facts, spec.assumptions.words, gang, source_.codegen.checks};
}

void CpuVariantSource::bindImports(const CpuVariant& variant) const {
  for (const std::string& name : variant.traits.hostImports) {
    void* function = findCheckHook(name);
    if (function == nullptr && hostFunctions_ != nullptr) function = hostFunctions_(name);
    auto* slot = static_cast<void**>(variant.code.symbol(hostImportSlot(name)));
    require(function != nullptr && slot != nullptr, CL_OUT_OF_RESOURCES, "kernel '", kernel().name, "' calls ", name,
            ", which this device does not have");
    // A file that is loaded twice has one set of slots, which running code may be reading.
    void* unbound = nullptr;
    std::atomic_ref(*slot).compare_exchange_strong(unbound, function);
  }
}

Hash CpuVariantSource::keyOf(const VariantSpec& spec) const {
  static const Hash host = identifyHost();
  return cacheKey({"cpu variant", toHex(source_.executable->hash), kernel().name, serialize(cpuSpec(spec)), toHex(host),
                   source_.codegen.cpu});
}

std::unique_ptr<Variant> CpuVariantSource::load(const VariantSpec& spec) const {
  const KernelCache& cache = KernelCache::ofUser();
  const Hash key = keyOf(spec);
  const auto entry = cache.load(key);
  auto variant = entry ? openEntry(*entry, cache.pathOf(key), kernel().name) : nullptr;
  if (!variant) return nullptr;
  bindImports(*variant);
  variant->record =
      profile::addVariant(source_.record, {.isForCpu = true, .wasCached = true}, cpuSpec(spec), variant->traits.plan);
  logVariant(kernel(), spec, "loaded from the cache: " + variant->traits.plan);
  return variant;
}

std::unique_ptr<Variant> CpuVariantSource::build(const VariantSpec& spec, const std::stop_token& stop) const {
  const profile::Span span(buildActivity(spec), source_.record);
  const KernelCache& cache = KernelCache::ofUser();
  const CpuVariantRequest request{
      source_.executable->bytes, kernel().name, cpuSpec(spec), {source_.codegen.cpu}, cache.sourceFolder()};
  const uint64_t start = nowNanoseconds();
  CpuVariantReply reply = askCompiler(request, stop);
  const double seconds = 1e-9 * static_cast<double>(nowNanoseconds() - start);
  require(!reply.sharedObject.empty(), CL_OUT_OF_RESOURCES, "no code could be generated for kernel '", kernel().name,
          "': ", reply.log);

  const Hash key = keyOf(spec);
  const std::string entry = writeEntry(std::move(reply), seconds);
  auto variant = openEntry(entry, cache.store(key, entry) ? cache.pathOf(key) : "", kernel().name);
  if (!variant)
    fail(CL_OUT_OF_RESOURCES, "the code of kernel '", kernel().name, "' cannot be loaded: ", SharedObject::lastError());
  bindImports(*variant);
  variant->record = profile::addVariant(source_.record, {.isForCpu = true}, cpuSpec(spec), variant->traits.plan);
  logVariant(kernel(), spec, "built in " + formatSeconds(seconds) + ": " + variant->traits.plan);
  return variant;
}

}  // namespace lockstep
