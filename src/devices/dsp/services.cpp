#include "devices/dsp/services.hpp"

#include "devices/dsp/service_table.hpp"

namespace lockstep {

void* findService(std::string_view name) {
  for (const std::span<const Service> table : {edmaServices(), heapServices(), coreServices()}) {
    const auto found = std::ranges::find(table, name, &Service::name);
    if (found != table.end()) return found->entry;
  }
  return nullptr;
}

}  // namespace lockstep
