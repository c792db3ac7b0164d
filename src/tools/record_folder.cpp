#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>

#include <filesystem>
#include <iostream>
#include <map>
#include <memory>
#include <system_error>

#include "core/file_descriptor.hpp"
#include "protocol/record_file.hpp"
#include "tools/observed_run.hpp"

namespace lockstep::tools {
namespace {

/// By process id, with which each name starts. Hidden files hold no records.
std::multimap<int, std::filesystem::path> filesIn(const std::string& folder) {
  std::multimap<int, std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.')) files.emplace(std::stoi(name), entry.path());
  }
  return files;
}

}  // namespace

void failTo(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), "cannot " + what);
}

RecordFolder::RecordFolder() : path_(absolute(std::filesystem::temp_directory_path() / "lockstep-XXXXXX")) {
  if (mkdtemp(path_.data()) == nullptr) failTo("make the folder " + path_);
}

RecordFolder::~RecordFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void RecordFolder::awaitWriters() const {
  for (const auto& [processId, path] : filesIn(path_)) {
    const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file || flock(file.get(), LOCK_EX | LOCK_NB) == 0) continue;
    std::cerr << "lockstep: waiting for process " << processId << " and its forks to end; Ctrl-C stops the wait\n";
    if (flock(file.get(), LOCK_EX) != 0) return;
  }
}

bool RecordFolder::read(const std::function<void(const Record&)>& visit) const {
  bool isWhole = true;
  uint32_t index = 0;
  for (const auto& [processId, path] : filesIn(path_)) {
    const size_t bytes = file_size(path);
    if (bytes == 0) continue;
    const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    void* mapped = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, file.get(), 0);
    if (mapped == MAP_FAILED) failTo("read " + path.string());
    const std::shared_ptr<void> mapping(mapped, [bytes](void* start) { munmap(start, bytes); });
    for (std::string_view rest(static_cast<const char*>(mapped), bytes); rest.size() >= sizeof(RecordHeader);) {
      const RecordHeader header = *reinterpret_cast<const RecordHeader*>(rest.data());
      if (recordBytes(header.payloadBytes) > rest.size()) break;
      if (header.kind == kRecordsLost) {
        isWhole = false;
      } else if (header.kind != 0) {
        visit({index, processId, header.kind, rest.substr(sizeof header, header.payloadBytes)});
      }
      rest.remove_prefix(recordBytes(header.payloadBytes));
    }
    ++index;
  }
  return isWhole;
}

}  // namespace lockstep::tools
