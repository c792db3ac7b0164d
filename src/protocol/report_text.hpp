// A report as a compiler would print it.
#pragma once

#include <string>

#include "protocol/check_report.hpp"

namespace lockstep {

/// One line: the place, the severity and the message.
std::string formatHeadline(const Report& report);

/// The headline, and for each access its source line, its work-item and its calls.
std::string formatReport(const Report& report);

/// "1 byte", "2 bytes".
std::string counted(uint64_t count, std::string_view noun);

}  // namespace lockstep
