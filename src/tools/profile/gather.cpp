// Adds up the records of all processes.
#include <algorithm>
#include <numeric>

#include "core/opencl.hpp"
#include "protocol/serialization.hpp"
#include "tools/profile/profile.hpp"

namespace lockstep::profile {
namespace {

const char* commandName(cl_command_type type) {
  switch (type) {
    case CL_COMMAND_NDRANGE_KERNEL:
    case CL_COMMAND_TASK: return "launch";
    case CL_COMMAND_NATIVE_KERNEL: return "native kernel";
    case CL_COMMAND_READ_BUFFER: return "read buffer";
    case CL_COMMAND_WRITE_BUFFER: return "write buffer";
    case CL_COMMAND_COPY_BUFFER: return "copy buffer";
    case CL_COMMAND_FILL_BUFFER: return "fill buffer";
    case CL_COMMAND_MAP_BUFFER: return "map buffer";
    case CL_COMMAND_READ_BUFFER_RECT: return "read buffer rect";
    case CL_COMMAND_WRITE_BUFFER_RECT: return "write buffer rect";
    case CL_COMMAND_COPY_BUFFER_RECT: return "copy buffer rect";
    case CL_COMMAND_READ_IMAGE: return "read image";
    case CL_COMMAND_WRITE_IMAGE: return "write image";
    case CL_COMMAND_COPY_IMAGE: return "copy image";
    case CL_COMMAND_FILL_IMAGE: return "fill image";
    case CL_COMMAND_MAP_IMAGE: return "map image";
    case CL_COMMAND_COPY_IMAGE_TO_BUFFER: return "copy image to buffer";
    case CL_COMMAND_COPY_BUFFER_TO_IMAGE: return "copy buffer to image";
    case CL_COMMAND_UNMAP_MEM_OBJECT: return "unmap";
    case CL_COMMAND_MIGRATE_MEM_OBJECTS: return "migrate";
    case CL_COMMAND_SVM_MEMCPY: return "SVM copy";
    case CL_COMMAND_SVM_MEMFILL: return "SVM fill";
    case CL_COMMAND_SVM_MAP: return "SVM map";
    case CL_COMMAND_SVM_UNMAP: return "SVM unmap";
    case CL_COMMAND_SVM_MIGRATE_MEM: return "SVM migrate";
    case CL_COMMAND_SVM_FREE: return "SVM free";
    case CL_COMMAND_MARKER: return "marker";
    case CL_COMMAND_BARRIER: return "barrier";
    default: return "other";
  }
}

struct ActivityNames {
  const char* slice;
  const char* track;
};

ActivityNames namesOf(Activity activity) {
  switch (activity) {
    case Activity::ProgramBuild: return {"build", "program builds"};
    case Activity::CompileWait: return {"compile", "compiles waited for"};
    case Activity::QuickBuild: return {"compile", "background compiles"};
    case Activity::TunedBuild: return {"tune", "background compiles"};
    case Activity::InitialCopy: return {"copy at creation", "copies outside commands"};
    case Activity::MoveToDevice: return {"move to GPU", "copies outside commands"};
    case Activity::MoveToHost: break;
  }
  return {"move to host", "copies outside commands"};
}

/// Takes the text up to the next separator off `tail`.
std::string takeText(std::string_view& tail) {
  const std::string text(tail.substr(0, tail.find('\0')));
  tail.remove_prefix(std::min(text.size() + 1, tail.size()));
  return text;
}

void countOutcome(Outcomes& outcomes, int32_t status) {
  ++(status == CL_COMPLETE ? outcomes.completed : status < 0 ? outcomes.failed : outcomes.unfinished);
}

uint64_t medianOf(std::vector<uint64_t>& values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return values.size() % 2 != 0 ? *middle : std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

class Gatherer {
 public:
  Gatherer(uint64_t begin, uint64_t end, bool keepsTimeline) : begin_(begin), end_(end) {
    profile_.wallTime = end - begin;
    if (keepsTimeline) profile_.timeline.emplace();
  }

  void visit(const tools::Record& record) {
    if (record.file != process_.file) {
      endProcess();
      process_.file = record.file;
      ++profile_.processCount;
      if (profile_.timeline) profile_.timeline->processes.push_back({record.processId});
    }
    dispatch<CommandRecord, SpanRecord, KernelRecord, VariantRecord, QueueRecord, RecipeRecord, BinaryRecord,
             ProcessRecord>(record);
  }

  Profile finish() && {
    endProcess();
    for (size_t i = 0; i < profile_.kernels.size(); ++i) {
      KernelProfile& kernel = profile_.kernels[i];
      kernel.median = medianOf(durations_[i]);
      std::erase_if(kernel.variants, [](const VariantProfile& each) { return each.launches + each.busy == 0; });
      std::ranges::sort(kernel.variants, std::greater(),
                        [](const VariantProfile& each) { return std::pair(each.busy, each.launches); });
      if (profile_.timeline) profile_.timeline->kernels.push_back({kernel.name, kernel.program});
    }
    std::erase_if(profile_.kernels, [](const KernelProfile& kernel) {
      return kernel.launches.completed + kernel.launches.failed + kernel.launches.unfinished == 0;
    });
    std::ranges::sort(profile_.kernels, std::greater(), &KernelProfile::total);
    return std::move(profile_);
  }

 private:
  /// What the ids of the present file stand for.
  struct Process {
    std::optional<uint32_t> file;
    std::map<uint32_t, size_t> kernels;
    std::map<uint32_t, std::vector<Slice>*> queues;
    std::map<uint32_t, uint64_t> bytesOut;  ///< by kernel
    uint64_t lastMoment = 0;
    std::vector<std::pair<SpanRecord, std::string>> openSpans;
  };

  template <class... Records>
  void dispatch(const tools::Record& record) {
    (addIfOfKind<Records>(record) || ...);
  }

  template <class Record>
  bool addIfOfKind(const tools::Record& record) {
    if (record.kind != static_cast<uint32_t>(Record::kKind) || record.payload.size() < sizeof(Record)) return false;
    add(*reinterpret_cast<const Record*>(record.payload.data()), record.payload.substr(sizeof(Record)));
    return true;
  }

  void add(const ProcessRecord& /*record*/, std::string_view name) {
    if (profile_.timeline) profile_.timeline->processes.back().name = name;
  }

  void add(const QueueRecord& record, std::string_view device) {
    process_.queues[record.id] = track("queue " + std::to_string(record.id) + " on " + std::string(device));
  }

  void add(const RecipeRecord& record, std::string_view request) {
    profile_.recipes.byBinary[record.binary] = {std::string(request), record.includedFiles};
  }

  void add(const BinaryRecord& record, std::string_view bytes) { profile_.recipes.executables[record.binary] = bytes; }

  void add(const KernelRecord& record, std::string_view tail) {
    const auto [place, isNew] = kernelIndices_.try_emplace({record.binary, std::string(tail)}, profile_.kernels.size());
    if (isNew) {
      KernelProfile kernel{takeText(tail), takeText(tail), takeText(tail), record.binary};
      kernel.program = programNumber(record.binary, kernel.device);
      profile_.kernels.push_back(std::move(kernel));
      durations_.emplace_back();
    }
    process_.kernels[record.id] = place->second;
    profile_.kernels[place->second].edmaBytes += record.edmaBytes;
    if (record.edmaTransfers == 0) return;
    CommandProfile& edma = profile_.commands["EDMA"];
    edma.commands.completed += record.edmaTransfers;
    edma.bytes += record.edmaBytes;
  }

  void add(const VariantRecord& record, std::string_view tail) {
    const std::optional<size_t> kernel = kernelOf(record.kernel);
    const std::string plan = takeText(tail);
    const std::optional<CodeSpec> spec = deserialize<CodeSpec>(tail);
    if (!kernel || !spec) return;
    std::vector<VariantProfile>& variants = profile_.kernels[*kernel].variants;
    const auto known = std::ranges::find(variants, *spec, &VariantProfile::spec);
    VariantProfile& variant = known != variants.end() ? *known : variants.emplace_back(*spec, plan, record.isForCpu);
    variant.wasCached = variant.wasCached && record.wasCached;
    variant.launches += record.launches;
    variant.busy += record.busyNanoseconds;
  }

  void add(const CommandRecord& record, std::string_view sizes) {
    Slice slice = sliceOf(record.begin, record.status == CommandRecord::kUnfinished ? end_ : record.end);
    slice.kind = commandName(record.type);
    slice.status = record.status;
    const bool isComplete = record.status == CL_COMPLETE;
    if (record.status != CommandRecord::kUnfinished) process_.lastMoment = std::max(process_.lastMoment, record.end);
    if (record.type == CL_COMMAND_NDRANGE_KERNEL || record.type == CL_COMMAND_TASK) {
      slice.kernel = kernelOf(record.kernel);
      if (!slice.kernel) return;
      slice.dimensions = sizes.copy(reinterpret_cast<char*>(slice.sizes.data()), sizeof slice.sizes) / 16;
      KernelProfile& kernel = profile_.kernels[*slice.kernel];
      countOutcome(kernel.launches, record.status);
      kernel.bytesIn += record.bytes;
      if (isComplete) kernel.total += durations_[*slice.kernel].emplace_back(slice.end - slice.begin);
    } else {
      slice.bytes = record.bytes;
      addCommand(slice);
      if (isComplete && record.kernel != 0) process_.bytesOut[record.kernel] += record.bytes;
    }
    if (!profile_.timeline || record.begin == 0) return;
    if (std::vector<Slice>* queue = process_.queues[record.queue]) queue->push_back(slice);
  }

  void add(const SpanRecord& record, std::string_view tail) {
    process_.lastMoment = std::max({process_.lastMoment, record.begin, record.end});
    if (record.end == 0) {
      process_.openSpans.emplace_back(record, tail);
    } else {
      addSpan(record, tail);
    }
  }

  /// One that never ended lasts until the last sign of life from its process.
  void addSpan(const SpanRecord& record, std::string_view tail) {
    Slice slice = sliceOf(record.begin, record.end != 0 ? record.end : process_.lastMoment);
    slice.kind = namesOf(record.activity).slice;
    slice.status = record.end != 0 ? CL_COMPLETE : CommandRecord::kUnfinished;
    slice.bytes = record.bytes;
    slice.kernel = kernelOf(record.kernel);
    if (record.activity == Activity::ProgramBuild) {
      if (record.end != 0 && record.binary == Hash{}) slice.status = CL_BUILD_PROGRAM_FAILURE;
      slice.program = programNumber(record.binary, takeText(tail));
      ProgramProfile& program = profile_.programs[slice.program - 1];
      program.options = tail;
      countOutcome(program.builds, slice.status);
      program.total += slice.end - slice.begin;
    } else if (slice.kernel) {
      KernelProfile& kernel = profile_.kernels[*slice.kernel];
      const bool isWait = record.activity == Activity::CompileWait;
      (isWait ? kernel.compileWait : kernel.backgroundCompile) += slice.end - slice.begin;
    } else if (record.kernel == 0) {
      addCommand(slice);
    }
    if (std::vector<Slice>* slices = track(namesOf(record.activity).track)) slices->push_back(slice);
  }

  void addCommand(const Slice& slice) {
    CommandProfile& kind = profile_.commands[slice.kind];
    countOutcome(kind.commands, slice.status);
    if (slice.status != CL_COMPLETE) return;
    kind.bytes += slice.bytes;
    kind.total += slice.end - slice.begin;
  }

  void endProcess() {
    for (const auto& [span, tail] : process_.openSpans) addSpan(span, tail);
    for (const auto [id, bytes] : process_.bytesOut) {
      if (const std::optional<size_t> kernel = kernelOf(id)) profile_.kernels[*kernel].bytesOut += bytes;
    }
    process_ = {};
  }

  Slice sliceOf(uint64_t begin, uint64_t end) const {
    begin = std::max(begin, begin_);
    return {begin - begin_, std::max(begin, end) - begin_};
  }

  /// Nothing for 0, and for a kernel whose record was lost.
  std::optional<size_t> kernelOf(uint32_t id) const {
    const auto found = process_.kernels.find(id);
    return found != process_.kernels.end() ? std::optional(found->second) : std::nullopt;
  }

  size_t programNumber(const Hash& binary, const std::string& device) {
    const auto [place, isNew] = programNumbers_.try_emplace({binary, device}, profile_.programs.size() + 1);
    if (isNew) profile_.programs.push_back({binary, device});
    return place->second;
  }

  /// Null without a timeline.
  std::vector<Slice>* track(const std::string& name) {
    return profile_.timeline ? &profile_.timeline->processes.back().tracks[name] : nullptr;
  }

  const uint64_t begin_;
  const uint64_t end_;
  Profile profile_;
  Process process_;
  std::vector<std::vector<uint64_t>> durations_;  ///< by kernel
  std::map<std::pair<Hash, std::string>, size_t> kernelIndices_;
  std::map<std::pair<Hash, std::string>, size_t> programNumbers_;
};

}  // namespace

Profile gatherProfile(const tools::RecordFolder& folder, uint64_t begin, uint64_t end, bool keepsTimeline) {
  Gatherer gatherer(begin, end, keepsTimeline);
  const bool isWhole = folder.read([&](const tools::Record& record) { gatherer.visit(record); });
  Profile profile = std::move(gatherer).finish();
  profile.isWhole = isWhole;
  return profile;
}

}  // namespace lockstep::profile
