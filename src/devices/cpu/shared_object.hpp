#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace lockstep {

/// Machine code opened with dlopen, where debuggers and profilers find it unaided.
class SharedObject {
 public:
  /// Empty if the file cannot be loaded, as on a file system mounted noexec.
  static SharedObject fromFile(const std::string& path);
  /// Needs no file system. Empty on failure.
  static SharedObject fromBytes(std::string_view bytes);
  /// Why this thread's last call failed.
  static std::string lastError();

  explicit operator bool() const { return handle_ != nullptr; }
  void* symbol(const std::string& name) const;

 private:
  struct Close {
    void operator()(void* handle) const;
  };

  std::unique_ptr<void, Close> handle_;
};

}  // namespace lockstep
