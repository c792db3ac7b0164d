// Runs a program for a tool that has something to say afterwards, and collects the records of its processes.
// They write them with core/record_log.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::tools {

/// Throws "cannot WHAT", with the reason that errno gives.
[[noreturn]] void failTo(const std::string& what);

/// How a program has ended.
struct Ending {
  int status = 0;  ///< as a shell gives it
  int signal = 0;  ///< that killed it, if any
};

/// Runs the program as a child, which gets the signals that are sent to this process. Throws if it cannot be started.
Ending runToEnd(std::vector<std::string> words);

/// Ends this process in the same way. No destructors of local objects run.
[[noreturn]] void leaveAs(Ending ending);

struct Record {
  uint32_t file = 0;  ///< counts from 0. A process has a new one after an exec.
  int processId = 0;
  uint32_t kind = 0;
  std::string_view payload;  ///< aligned as a 64-bit number, and valid during the visit
};

/// A temporary folder for the files of records.
class RecordFolder {
 public:
  RecordFolder();
  RecordFolder(const RecordFolder&) = delete;
  RecordFolder& operator=(const RecordFolder&) = delete;
  ~RecordFolder();

  /// Absolute.
  const std::string& path() const { return path_; }
  /// Waits for processes that have outlived the program and still write records. A signal ends the wait.
  void awaitWriters() const;
  /// Visits each file's records in the order of their writing. Returns false if a full disk has cost some.
  bool read(const std::function<void(const Record&)>& visit) const;

 private:
  std::string path_;
};

}  // namespace lockstep::tools
