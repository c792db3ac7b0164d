#include "protocol/report_text.hpp"

#include <algorithm>
#include <clocale>
#include <cwchar>

namespace lockstep {
namespace {

constexpr size_t kTabColumns = 8;
/// A longer line is cut down to the part around the caret.
constexpr size_t kMostColumns = 160;
constexpr size_t kLineNumberColumns = 5;
constexpr std::string_view kCut = "...";

/// One character, as a terminal gets it.
struct Glyph {
  std::string text;
  size_t columns = 1;
  size_t sourceBytes = 1;
};

/// The application's locale has no say in how a source is read.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(before_); }

 private:
  static locale_t utf8() {
    static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return locale;
  }

  locale_t before_ = uselocale(utf8());
};

/// Control characters and bytes that are no UTF-8 are shown as numbers.
Glyph firstGlyph(std::string_view text, size_t column) {
  if (text.front() == '\t') {
    const size_t columns = kTabColumns - column % kTabColumns;
    return {std::string(columns, ' '), columns};
  }
  wchar_t letter = 0;
  std::mbstate_t state{};
  const size_t bytes = std::mbrtowc(&letter, text.data(), text.size(), &state);
  const int columns = bytes != 0 && bytes <= text.size() ? wcwidth(letter) : -1;
  if (columns >= 0) return {std::string(text.substr(0, bytes)), static_cast<size_t>(columns), bytes};
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  const auto byte = static_cast<unsigned char>(text.front());
  return {{'<', kDigits[byte / 16], kDigits[byte % 16], '>'}, 4};
}

struct ShownLine {
  std::string text;
  size_t caret = 0;  ///< the columns before it
};

ShownLine show(std::string_view line, size_t caretByte) {
  const Utf8Locale locale;
  std::vector<Glyph> glyphs;
  size_t width = 0;
  size_t caret = 0;
  for (size_t byte = 0; byte < line.size(); byte += glyphs.back().sourceBytes) {
    if (byte <= caretByte) caret = width;
    width += glyphs.emplace_back(firstGlyph(line.substr(byte), width)).columns;
  }
  const size_t end = std::min(width, std::max(caret + kMostColumns / 2, kMostColumns));
  const size_t begin = end - std::min(end, kMostColumns);

  ShownLine shown;
  if (begin != 0) shown = {std::string(kCut), kCut.size()};
  size_t column = 0;
  for (const Glyph& glyph : glyphs) {
    if (column >= begin && column + glyph.columns <= end) {
      shown.text += glyph.text;
      if (column < caret) shown.caret += glyph.columns;
    }
    column += glyph.columns;
  }
  if (end != width) shown.text += kCut;
  return shown;
}

std::string quote(const SourceLocation& place) {
  if (place.text.empty()) return {};
  const uint32_t column = place.column;
  const ShownLine shown = show(place.text, column - 1);
  std::string number = std::to_string(place.line);
  number.insert(0, kLineNumberColumns - std::min(kLineNumberColumns, number.size()), ' ');
  const std::string line = number + " | " + shown.text + '\n';
  return column == 0 ? line : line + std::string(number.size(), ' ') + " | " + std::string(shown.caret, ' ') + "^\n";
}

std::string prefixOf(const SourceLocation& location) {
  std::string prefix = location.file + ':' + std::to_string(location.line);
  if (location.column != 0) prefix += ':' + std::to_string(location.column);
  return prefix + ": ";
}

std::string prefixOf(const ReportAccess& access) {
  return access.chain.empty() ? "lockstep: " : prefixOf(access.chain.front());
}

std::string formatId(const Extent& id) {
  return '(' + std::to_string(id[0]) + ", " + std::to_string(id[1]) + ", " + std::to_string(id[2]) + ')';
}

std::string whoOf(const ReportAccess& access) {
  const std::string group = "group " + formatId(access.group);
  return access.hasItem ? "work-item " + formatId(access.item) + " of " + group : "a work-item of " + group;
}

std::string quote(const ReportAccess& access) {
  return access.chain.empty() ? "" : quote(access.chain.front());
}

std::string callsOf(const ReportAccess& access) {
  std::string text;
  for (size_t i = 1; i < access.chain.size(); ++i) {
    text += prefixOf(access.chain[i]) + "note: '" + access.chain[i - 1].function + "' is called here\n" +
            quote(access.chain[i]);
  }
  return text;
}

}  // namespace

const char* nameOf(Severity severity) {
  return std::array{"error", "warning", "note"}[static_cast<size_t>(severity)];
}

std::string counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::string formatHeadline(const Report& report) {
  return (report.accesses.empty() ? "lockstep: " : prefixOf(report.accesses.front())) + nameOf(report.severity) + ": " +
         report.message + '\n';
}

std::string formatReport(const Report& report) {
  std::string text = formatHeadline(report);
  if (report.accesses.empty()) return text;
  const ReportAccess& first = report.accesses.front();
  text += quote(first) + "  in kernel '" + report.kernel + "', " + whoOf(first) + '\n' + callsOf(first);
  for (size_t i = 1; i < report.accesses.size(); ++i) {
    const ReportAccess& other = report.accesses[i];
    text += prefixOf(other) + "note: " + report.relation + " by " + whoOf(other) + '\n' + quote(other) + callsOf(other);
  }
  if (first.chain.empty()) {
    text += "  The program's binary has no line numbers. Build it from source under `lockstep check`, or with -g.\n";
  }
  return text;
}

}  // namespace lockstep
