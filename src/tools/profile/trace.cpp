// Writes event by event, as a trace may have millions. Tracks are the format's threads, whose slices must not overlap
// in part, so those that overlap go to further lanes.
#include <algorithm>
#include <iomanip>
#include <set>
#include <utility>

#include "tools/profile/profile.hpp"

namespace lockstep::profile {
namespace {

/// In the format's unit, without rounding.
struct Microseconds {
  uint64_t nanoseconds;
};

std::ostream& operator<<(std::ostream& out, Microseconds time) {
  return out << time.nanoseconds / 1000 << '.' << std::setw(3) << std::setfill('0') << time.nanoseconds % 1000;
}

class TraceWriter {
 public:
  TraceWriter(const Timeline& timeline, std::ostream& out) : timeline_(timeline), out_(out) {}

  void writeProcess(Timeline::Process& process) {
    // An id is used again after an exec.
    for (processId_ = process.id; !usedIds_.insert(processId_).second;) processId_ += kBeyondProcessIds;
    writeName("process_name", 0, process.name);
    for (auto& [name, slices] : process.tracks) writeTrack(name, slices);
  }

 private:
  /// Linux has none as high. Threads count from here too, since one with a process's id is taken for its main thread.
  static constexpr int64_t kBeyondProcessIds = int64_t{1} << 22;

  struct Lane {
    int64_t thread;
    uint64_t freeFrom;
  };

  void writeTrack(const std::string& name, std::vector<Slice>& slices) {
    // Nearly always in order already.
    if (!std::ranges::is_sorted(slices, {}, &Slice::begin)) std::ranges::sort(slices, {}, &Slice::begin);
    std::vector<Lane> lanes;
    for (const Slice& slice : slices) {
      size_t lane = 0;
      while (lane < lanes.size() && lanes[lane].freeFrom > slice.begin) ++lane;
      if (lane == lanes.size()) {
        lanes.push_back({++lastThread_});
        writeName("thread_name", lastThread_, lane == 0 ? name : name + ", lane " + std::to_string(lane + 1));
      }
      lanes[lane].freeFrom = slice.end;
      writeSlice(slice, lanes[lane].thread);
    }
  }

  void beginEvent(char phase, int64_t thread) {
    out_ << std::exchange(separator_, ",\n") << R"({"ph":")" << phase << R"(","pid":)" << processId_ << R"(,"tid":)"
         << thread;
  }

  void writeName(const char* what, int64_t thread, const std::string& name) {
    beginEvent('M', thread);
    out_ << R"(,"name":")" << what << R"(","args":{"name":)" << quotedForJson(name) << "}}";
  }

  void writeSlice(const Slice& slice, int64_t thread) {
    beginEvent('X', thread);
    out_ << R"(,"name":)" << quotedName(slice) << R"(,"cat":")" << slice.kind << R"(","ts":)"
         << Microseconds{slice.begin} << R"(,"dur":)" << Microseconds{slice.end - slice.begin} << R"(,"args":{)";
    const size_t program = slice.kernel ? timeline_.kernels[*slice.kernel].program : slice.program;
    out_ << (program != 0 ? R"("program":)" : R"("bytes":)") << (program != 0 ? program : slice.bytes);
    writeSizes("global", slice, 0);
    writeSizes("local", slice, slice.dimensions);
    if (slice.status < 0) out_ << R"(,"error":)" << slice.status;
    if (slice.status > 0) out_ << R"(,"unfinished":true)";
    out_ << "}}";
  }

  void writeSizes(const char* name, const Slice& slice, size_t first) {
    if (slice.dimensions == 0) return;
    out_ << ",\"" << name << "\":";
    for (size_t d = 0; d < slice.dimensions; ++d) out_ << (d == 0 ? '[' : ',') << slice.sizes[first + d];
    out_ << ']';
  }

  const std::string& quotedName(const Slice& slice) {
    std::string& quoted = names_[{slice.kind, slice.kernel}];
    if (quoted.empty()) {
      const std::string kind = slice.kind;
      const std::string kernel = slice.kernel ? timeline_.kernels[*slice.kernel].name : "";
      quoted = quotedForJson(kernel.empty() ? kind : kind == "launch" ? kernel : kind + ' ' + kernel);
    }
    return quoted;
  }

  const Timeline& timeline_;
  std::ostream& out_;
  const char* separator_ = "\n";
  int64_t processId_ = 0;
  int64_t lastThread_ = 256 * kBeyondProcessIds;
  std::set<int64_t> usedIds_;
  std::map<std::pair<const char*, std::optional<size_t>>, std::string> names_;
};

}  // namespace

void writeTrace(Timeline& timeline, std::ostream& out) {
  out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  TraceWriter writer(timeline, out);
  for (Timeline::Process& process : timeline.processes) writer.writeProcess(process);
  out << "\n]}\n";
}

}  // namespace lockstep::profile
