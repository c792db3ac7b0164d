#include "core/profile/recorder.hpp"

#include <cerrno>
#include <set>

#include "core/device_program.hpp"
#include "core/options.hpp"
#include "core/platform.hpp"
#include "core/record_log.hpp"
#include "protocol/messages.hpp"
#include "protocol/serialization.hpp"

namespace lockstep::profile {
namespace {

constinit thread_local bool isInSpan = false;

bool isOn() {
  return !options().profileFolder.empty();
}

class Recorder {
 public:
  template <class Record>
  Record* add(const Record& record, std::string_view tail = {}) {
    if (!isNamed_.test(std::memory_order_relaxed) && !isNamed_.test_and_set()) {
      add(ProcessRecord{}, program_invocation_short_name);
    }
    return log_.appendValue(static_cast<uint32_t>(Record::kKind), record, tail);
  }

  /// Whether no record of that kind has been asked for this binary before.
  bool isFirst(RecordKind kind, const Hash& binary) {
    const std::scoped_lock lock(mutex_);
    return seen_.emplace(kind, binary).second;
  }

  uint32_t nextQueue() { return ++queueCount_; }
  uint32_t nextKernel() { return ++kernelCount_; }

 private:
  RecordLog log_{options().profileFolder};
  std::atomic_flag isNamed_;
  std::atomic<uint32_t> queueCount_ = 0;
  std::atomic<uint32_t> kernelCount_ = 0;
  std::mutex mutex_;
  std::set<std::pair<RecordKind, Hash>> seen_;
};

Recorder& recorder() {
  return perProcess<Recorder>();
}

/// "CPU", "DSP" or "GPU", with a number for all but the first of a type.
std::string labelOf(Device& device) {
  const cl_device_type type = device.description().type;
  const std::vector<Ref<Device>> alike = rootDevices(type);
  const auto earlier = std::ranges::find(alike, &device.root(), &Ref<Device>::get) - alike.begin();
  const std::string label = type == CL_DEVICE_TYPE_CPU ? "CPU" : type == CL_DEVICE_TYPE_GPU ? "GPU" : "DSP";
  return earlier == 0 ? label : label + ':' + std::to_string(earlier);
}

void addAnyRecipe(const auto& request, const ProgramReply& reply) {
  if (!isOn() || reply.binary.empty()) return;
  const RecipeRecord recipe{hashOf(reply.binary), hashOfIncludedFiles(reply)};
  if (recorder().isFirst(RecordKind::Recipe, recipe.binary)) recorder().add(recipe, serialize(Request(request)));
}

}  // namespace

uint32_t addQueue(Device& device) {
  if (!isOn()) return 0;
  const QueueRecord queue{recorder().nextQueue()};
  recorder().add(queue, labelOf(device));
  return queue.id;
}

void addRecipe(const CompileRequest& request, const ProgramReply& reply) {
  addAnyRecipe(request, reply);
}

void addRecipe(const LinkRequest& request, const ProgramReply& reply) {
  addAnyRecipe(request, reply);
}

KernelRecord* addKernel(Device& device, const KernelSource& source) {
  if (!isOn()) return nullptr;
  const LoadedBinary& binary = *source.executable;
  if (recorder().isFirst(RecordKind::Binary, binary.hash)) recorder().add(BinaryRecord{binary.hash}, binary.bytes);
  return recorder().add(KernelRecord{.binary = binary.hash, .id = recorder().nextKernel()},
                        source.info.name + '\0' + labelOf(device) + '\0' + source.codegen.cpu);
}

VariantRecord* addVariant(const KernelRecord* kernel, VariantRecord variant, const CodeSpec& spec,
                          std::string_view plan) {
  if (kernel == nullptr) return nullptr;
  variant.kernel = kernel->id;
  return recorder().add(variant, std::string(plan) + '\0' + serialize(spec));
}

CommandRecord* addCommand(const CommandRecord& command, std::span<const uint64_t> sizes) {
  return recorder().add(command, {reinterpret_cast<const char*>(sizes.data()), sizes.size_bytes()});
}

Span::Span(Activity activity, const KernelRecord* kernel) {
  if (kernel != nullptr) begin({.kernel = kernel->id, .activity = activity});
}

Span::Span(Activity activity, uint64_t bytes) {
  if (isOn()) begin({.bytes = bytes, .activity = activity});
}

Span::Span(Device& device, std::string_view options) {
  if (isOn()) begin({.activity = Activity::ProgramBuild}, labelOf(device) + '\0' + std::string(options));
}

void Span::begin(SpanRecord span, std::string_view tail) {
  if (isInSpan) return;
  span.begin = nowNanoseconds();
  record_ = recorder().add(span, tail);
  isInSpan = record_ != nullptr;
}

Span::~Span() {
  if (record_ == nullptr) return;
  record_->end = nowNanoseconds();
  isInSpan = false;
}

}  // namespace lockstep::profile
