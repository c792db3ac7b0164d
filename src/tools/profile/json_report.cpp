// The report for programs. docs/profile.md lists its fields.
#include <nlohmann/json.hpp>

#include "tools/profile/profile.hpp"

namespace lockstep::profile {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json toJson(const VariantProfile& variant) {
  return {{"tier", variant.spec.tier == Tier::Quick ? "quick" : "tuned"},
          {"plan", variant.spec.candidate},
          {"manner", variant.manner},
          {"compiled_for", variant.knowledge},
          {"from_cache", variant.wasCached},
          {"launches", variant.launches},
          {"busy_ns", variant.busy}};
}

Json toJson(const Remark& remark) {
  const SourceLocation& place = remark.chain.front();
  return {{"kind", remark.kind}, {"file", place.file},         {"line", place.line},     {"column", place.column},
          {"text", place.text},  {"function", place.function}, {"advice", remark.advice}};
}

Json toJson(const KernelProfile& kernel) {
  Json out{{"name", kernel.name},
           {"device", kernel.device},
           {"program", kernel.program},
           {"launches", kernel.launches.completed},
           {"failed", kernel.launches.failed},
           {"unfinished", kernel.launches.unfinished},
           {"total_ns", kernel.total},
           {"median_ns", kernel.median},
           {"compile_ns", kernel.compileWait},
           {"background_ns", kernel.backgroundCompile},
           {"bytes_in", kernel.bytesIn},
           {"bytes_out", kernel.bytesOut},
           {"edma_bytes", kernel.edmaBytes},
           {"variants", Json::array()},
           {"remarks", kernel.remarkedVariant ? Json::array() : Json()}};
  for (const VariantProfile& variant : kernel.variants) out["variants"].push_back(toJson(variant));
  for (const Remark& remark : kernel.remarks) out["remarks"].push_back(toJson(remark));
  return out;
}

}  // namespace

std::string quotedForJson(const std::string& text) {
  return dump(text, -1);
}

void writeJson(const Profile& profile, tools::Ending ending, std::ostream& out) {
  Json report{{"exit_status", ending.status}, {"wall_ns", profile.wallTime}, {"processes", profile.processCount},
              {"complete", profile.isWhole},  {"kernels", Json::array()},    {"commands", Json::object()},
              {"programs", Json::array()}};
  for (const KernelProfile& kernel : profile.kernels) report["kernels"].push_back(toJson(kernel));
  for (const auto& [name, kind] : profile.commands) {
    report["commands"][name] = {{"count", kind.commands.completed},
                                {"failed", kind.commands.failed},
                                {"unfinished", kind.commands.unfinished},
                                {"bytes", kind.bytes},
                                {"total_ns", kind.total}};
  }
  for (const ProgramProfile& program : profile.programs) {
    report["programs"].push_back({{"number", report["programs"].size() + 1},
                                  {"device", program.device},
                                  {"options", program.options},
                                  {"builds", program.builds.completed},
                                  {"failed", program.builds.failed},
                                  {"total_ns", program.total}});
  }
  out << dump(report, 2) << '\n';
}

}  // namespace lockstep::profile
