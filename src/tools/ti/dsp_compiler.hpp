// What `clocl` and `cl6x` share. They read their arguments themselves, because TI's syntax is no parser library's:
// `-o3` is a level, `-fe` takes a value, and unknown options are ignored.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::tools {

/// A command line, consumed from its front.
class Arguments {
 public:
  Arguments(int count, char** words) : rest_(words + 1, words + count) {}

  bool empty() const { return rest_.empty(); }
  std::string_view front() const { return rest_.front(); }
  std::string take();

  /// Takes the front if it is one of `names`.
  bool takeFlag(std::initializer_list<std::string_view> names);

  /// Takes one of `names` with its value, which is joined to it, follows a "=" or is the next word. Throws if the value
  /// is missing.
  std::optional<std::string> takeValue(std::initializer_list<std::string_view> names);

 private:
  std::span<char*> rest_;
};

struct DspCompilation {
  std::filesystem::path source;
  std::filesystem::path output;
  std::vector<std::string> options;  ///< those of clBuildProgram, a word each
  bool link = true;
  bool verbose = false;
};

/// Runs the compiler program, which prints its own messages. If that fails, no earlier output is left to be mistaken
/// for this one's.
bool compileForDsp(const DspCompilation& compilation);

}  // namespace lockstep::tools
