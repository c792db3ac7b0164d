#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace lockstep {

/// Owns a descriptor; a negative one stands for a failed open.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  explicit FileDescriptor(int descriptor) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor();

  explicit operator bool() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }
  [[nodiscard]] bool writeAll(std::string_view bytes) const;

 private:
  int descriptor_ = -1;
};

/// Changes whenever the file is replaced.
std::string identityOfFile(const std::string& path);

/// Nothing unless `path` is a regular file that can be read.
std::optional<std::string> readFile(const std::string& path);

}  // namespace lockstep
