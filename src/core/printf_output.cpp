#include "core/printf_output.hpp"

#include <algorithm>
#include <bit>
#include <clocale>
#include <cstdio>
#include <optional>
#include <string_view>

#include "protocol/printf_record.hpp"

namespace lockstep {
namespace {

using Words = std::span<const uint64_t>;

constexpr size_t kBufferHeaderWords = 2;
constexpr size_t kMaxFieldDigits = 5;

/// One `%[flags][width][.precision][vN][length]letter`.
struct Conversion {
  std::string_view layout;  ///< the flags, width and precision, which mean what they do in C
  unsigned integerBits = 32;
  char letter = 0;
};

struct Argument {
  PrintfTag tag;
  Words elements;
};

/// Removes from `text` the leading characters that are in `set`, and returns them.
std::string_view takeAny(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

/// Parses what follows a `%`. If that is a conversion, removes it from `format`.
std::optional<Conversion> takeConversion(std::string_view& format) {
  constexpr std::string_view kDigits = "0123456789";
  std::string_view rest = format;
  takeAny(rest, "-+ #0");
  if (takeAny(rest, kDigits).size() > kMaxFieldDigits) return std::nullopt;
  const size_t points = takeAny(rest, ".").size();
  if (points > 1 || takeAny(rest, kDigits).size() > kMaxFieldDigits) return std::nullopt;
  Conversion conversion{.layout = format.substr(0, format.size() - rest.size())};

  // The argument's tag says how many elements there really are.
  const bool isVector = !takeAny(rest, "v").empty();
  takeAny(rest, kDigits);
  const std::string_view length = takeAny(rest, "hlzt");
  if (length == "hh") {
    conversion.integerBits = 8;
  } else if (length == "h") {
    conversion.integerBits = 16;
  } else if (length.empty() ? isVector : length != "hl") {
    conversion.integerBits = 64;
  }
  if (rest.empty() || std::string_view("diouxXfFeEgGaAcsp").find(rest[0]) == std::string_view::npos)
    return std::nullopt;
  conversion.letter = rest[0];
  format = rest.substr(1);
  return conversion;
}

std::optional<Argument> takeArgument(Words& words) {
  if (words.empty()) return std::nullopt;
  const auto tag = std::bit_cast<PrintfTag>(words[0]);
  if (tag.elements == 0 || tag.elements >= words.size()) return std::nullopt;
  const Argument argument{tag, words.subspan(1, tag.elements)};
  words = words.subspan(1 + tag.elements);
  return argument;
}

/// Keeps the application's locale from changing the decimal point on this thread.
class PlainLocale {
 public:
  PlainLocale() = default;
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
  ~PlainLocale() {
    uselocale(previous_);
    freelocale(plain_);
  }

 private:
  locale_t plain_ = newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t previous_ = uselocale(plain_);
};

class Formatter {
 public:
  explicit Formatter(std::span<const std::string> strings) : strings_(strings) {}

  /// A conversion that is malformed or has no argument is printed as it stands.
  void addRecord(std::string_view prefix, uint32_t formatIndex, Words arguments) {
    text_ += prefix;
    std::string_view format = string(formatIndex);
    for (size_t percent = format.find('%'); percent != std::string_view::npos; percent = format.find('%')) {
      text_ += format.substr(0, percent);
      format.remove_prefix(percent + 1);
      std::string_view rest = format;
      const std::optional<Conversion> conversion = takeConversion(rest);
      if (const std::optional<Argument> argument = conversion ? takeArgument(arguments) : std::nullopt) {
        addArgument(*conversion, *argument);
        format = rest;
      } else {
        text_ += '%';
        if (format.starts_with('%')) format.remove_prefix(1);
      }
    }
    text_ += format;
  }

  std::string takeText() { return std::move(text_); }

 private:
  const char* string(uint64_t index) const {
    return index < strings_.size() ? strings_[index].c_str() : "(not a string literal)";
  }

  void addArgument(const Conversion& conversion, const Argument& argument) {
    const bool isPointer = argument.tag.kind == PrintfKind::Pointer;
    if (conversion.letter == 's') {
      return add(conversion, "", string(isPointer ? argument.elements.back() : kUnknownPrintfString));
    }
    const Words elements = isPointer ? argument.elements.first(1) : argument.elements;
    for (size_t index = 0; index < elements.size(); ++index) {
      if (index > 0) text_ += ',';
      addElement(conversion, argument.tag, elements[index]);
    }
  }

  void addElement(const Conversion& conversion, PrintfTag tag, uint64_t word) {
    const unsigned unusedBits = 64 - std::clamp<unsigned>(tag.elementBits, 1, conversion.integerBits);
    const uint64_t top = word << unusedBits;
    switch (conversion.letter) {
      case 'd':
      case 'i': return add(conversion, "ll", static_cast<long long>(top) >> unusedBits);
      case 'o':
      case 'u':
      case 'x':
      case 'X': return add(conversion, "ll", static_cast<unsigned long long>(top >> unusedBits));
      case 'c': return add(conversion, "", static_cast<int>(word));
      case 'p': return add(conversion, "", std::bit_cast<const void*>(word));
      default: return add(conversion, "", std::bit_cast<double>(word));
    }
  }

  template <typename Value>
  void add(const Conversion& conversion, std::string_view length, Value value) {
    const std::string format = std::string("%").append(conversion.layout).append(length) + conversion.letter;
    const size_t size = std::max(std::snprintf(nullptr, 0, format.c_str(), value), 0);
    const size_t start = text_.size();
    text_.resize(start + size);
    std::snprintf(text_.data() + start, size + 1, format.c_str(), value);
  }

  std::span<const std::string> strings_;
  std::string text_;
  PlainLocale locale_;
};

}  // namespace

std::vector<uint64_t> emptyPrintfBuffer() {
  return {kPrintfBufferWords - kBufferHeaderWords, 0};
}

size_t usedPrintfWords(Words start) {
  return kBufferHeaderWords + std::min<uint64_t>(start[1], kPrintfBufferWords - kBufferHeaderWords);
}

bool hasPrintfRecords(Words start) {
  return usedPrintfWords(start) > kBufferHeaderWords;
}

std::string formatPrintfBuffer(Words buffer, std::span<const std::string> strings, std::string_view prefix) {
  Words records = buffer.subspan(kBufferHeaderWords);
  records = records.first(std::min<uint64_t>(buffer[1], records.size()));
  Formatter formatter(strings);
  while (!records.empty()) {
    const auto header = std::bit_cast<PrintfRecordHeader>(records[0]);
    if (header.words == 0 || header.words > records.size()) break;
    formatter.addRecord(prefix, header.format, records.subspan(1, header.words - 1));
    records = records.subspan(header.words);
  }
  return formatter.takeText();
}

void printKernelOutput(std::string_view text) {
  if (text.empty()) return;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace lockstep
