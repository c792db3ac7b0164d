#include "core/check/journal.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <map>
#include <mutex>

#include "core/file_descriptor.hpp"
#include "core/options.hpp"
#include "core/process.hpp"
#include "core/record_log.hpp"
#include "protocol/hash.hpp"
#include "protocol/report_text.hpp"
#include "protocol/serialization.hpp"

namespace lockstep {
namespace {

/// The processes of a run agree on who prints a report by creating a file for it.
bool isFirstInRun(const Report& report) {
  if (options().checkFolder.empty()) return true;
  const std::string path = options().checkFolder + "/." + toHex(hashOf(report.key));
  return FileDescriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) || errno != EEXIST;
}

class Journal {
 public:
  std::atomic_ref<int64_t> count(const Report& report, int64_t more) {
    const std::scoped_lock lock(mutex_);
    const auto [place, isNew] = entries_.try_emplace(report.key);
    Entry& entry = place->second;
    if (isNew && !options().checkFolder.empty()) {
      if (int64_t* recorded = log_.appendValue(kReportRecord, int64_t{0}, serialize(report))) entry.count = recorded;
    }
    const std::atomic_ref count(*entry.count);
    count += more;
    if (isNew && !report.isAboutLeak && isFirstInRun(report)) {
      const std::string text = formatReport(report);
      std::fwrite(text.data(), 1, text.size(), stderr);
    }
    return count;
  }

 private:
  struct Entry {
    int64_t unrecorded = 0;
    int64_t* count = &unrecorded;
  };

  std::mutex mutex_;
  RecordLog log_{options().checkFolder};
  std::map<std::string, Entry> entries_;
};

}  // namespace

void publish(const Report& report, uint64_t count) {
  perProcess<Journal>().count(report, static_cast<int64_t>(count));
}

std::atomic_ref<int64_t> leakCount(Report report) {
  report.isAboutLeak = true;
  return perProcess<Journal>().count(report, 0);
}

}  // namespace lockstep
