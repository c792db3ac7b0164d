#include "core/context.hpp"

#include <algorithm>
#include <cstdio>

#include "core/check/api_checks.hpp"
#include "core/options.hpp"
#include "core/process.hpp"
#include "protocol/check_report.hpp"

namespace lockstep {

Context::Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties, Notify notify,
                 void* userData)
    : devices_(std::move(devices)),
      properties_(std::move(properties)),
      notify_(notify),
      userData_(userData),
      generation_(processGeneration()),
      svm_(devices_) {}

Context::~Context() {
  destructorCallbacks_.run();
}

bool Context::hasDevice(const Device& device) const {
  return std::ranges::find(devices_, &device, &Ref<Device>::get) != devices_.end();
}

OnChipMemory* Context::onChipMemory() const {
  for (const Ref<Device>& device : devices_) {
    if (OnChipMemory* memory = device->onChipMemory()) return memory;
  }
  return nullptr;
}

void Context::requireSameProcess() const {
  require(generation_ == processGeneration(), CL_INVALID_CONTEXT,
          "the context was made before fork(); the child process has to make its own");
}

void Context::notify(const std::string& text) const {
  if (notify_ != nullptr) notify_(text.c_str(), nullptr, 0, userData_);
}

void reportError(const Context* context, std::string_view what, const Error& error) {
  const bool prints = options().logErrors || error.isLoud();
  try {
    const std::string text = std::string(what) + " failed with " + errorName(error.code()) + ": " + error.what();
    if ((options().checks & kCheckApi) != 0) {
      reportRefusal(what, error, text);
    } else if (prints) {
      std::fprintf(stderr, "lockstep: %s\n", text.c_str());
    }
    if (context != nullptr) context->notify(text);
  } catch (const std::bad_alloc&) {
    if (prints) std::fprintf(stderr, "lockstep: %s\n", error.what());
  }
}

}  // namespace lockstep
