#include <nlohmann/json.hpp>

#include "tools/check/findings.hpp"

namespace lockstep::tools {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;

Json describe(const SourceLocation& location) {
  return {{"file", location.file},
          {"line", location.line},
          {"column", location.column},
          {"function", location.function},
          {"text", location.text}};
}

Json describe(const ReportAccess& access) {
  Json json{{"access", access.action}};
  if (!access.chain.empty()) json.update(describe(access.chain.front()));
  if (access.hasItem) json["work_item"] = access.item;
  json["group"] = access.group;
  Json& callers = json["callers"] = Json::array();
  for (size_t i = 1; i < access.chain.size(); ++i) callers.push_back(describe(access.chain[i]));
  return json;
}

Json describe(const Finding& finding) {
  const Report& report = finding.report;
  Json json{{"kind", report.kind},
            {"severity", nameOf(report.severity)},
            {"count", finding.count},
            {"message", report.message}};
  if (!report.call.empty()) json.update({{"call", report.call}, {"code", report.code}});
  if (report.accesses.empty()) {
    if (report.object) json["object"] = {{"role", report.object->role}};
    return json;
  }
  json["kernel"] = report.kernel;
  json.update(describe(report.accesses.front()));
  if (const auto& object = report.object) {
    json["object"] = {{"role", object->role}, {"name", object->name}, {"space", object->space}, {"size", object->size}};
  }
  if (report.size != 0) json.update({{"offset", report.offset}, {"size", report.size}});
  if (report.accesses.size() > 1) json["other"] = describe(report.accesses.back());
  return json;
}

}  // namespace

std::string formatJson(const Findings& findings, const std::vector<std::string>& command, Ending ending) {
  Json json{{"version", kFormatVersion}, {"command", command},           {"status", ending.status},
            {"signal", ending.signal},   {"complete", findings.isWhole}, {"faults", findings.sites(Severity::Error)},
            {"reports", Json::array()}};
  for (const Finding& finding : findings.list) json["reports"].push_back(describe(finding));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace lockstep::tools
