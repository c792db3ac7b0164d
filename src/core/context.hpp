#pragma once

#include <string_view>
#include <vector>

#include "core/destructor_callbacks.hpp"
#include "core/device.hpp"
#include "core/error.hpp"
#include "core/svm.hpp"

namespace lockstep {

class Context final : public ApiObject<cl_context, ObjectKind::Context, CL_INVALID_CONTEXT> {
 public:
  using Notify = void(CL_CALLBACK*)(const char* text, const void* detail, size_t detailSize, void* userData);

  Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties, Notify notify,
          void* userData);
  ~Context() override;

  const std::vector<Ref<Device>>& devices() const { return devices_; }
  bool hasDevice(const Device& device) const;
  const std::vector<cl_context_properties>& propertyList() const { return properties_; }
  SvmHeap& svm() { return svm_; }
  DestructorCallbacks& destructorCallbacks() { return destructorCallbacks_; }
  const Context* owningContext() const override { return this; }

  /// The largest value of a limit among the devices.
  template <class T>
  T largest(T DeviceDescription::* limit) const {
    T result{};
    for (const Ref<Device>& device : devices_) result = std::max(result, device->description().*limit);
    return result;
  }

  bool hasImages() const { return largest(&DeviceDescription::maxImageSize2d) != 0; }
  /// That of the first device that has one, or null.
  OnChipMemory* onChipMemory() const;

  /// Refuses a context that came through fork(): the threads that serve its commands stayed in the parent.
  void requireSameProcess() const;

  /// Passes `text` to the application's callback. Call it with no lock held.
  void notify(const std::string& text) const;

 private:
  std::vector<Ref<Device>> devices_;
  std::vector<cl_context_properties> properties_;
  Notify notify_;
  void* userData_;
  uint32_t generation_;
  SvmHeap svm_;
  DestructorCallbacks destructorCallbacks_;
};

/// Tells the context's callback, if there is one, and the error log that `what` failed. Call it with no lock held.
void reportError(const Context* context, std::string_view what, const Error& error);

}  // namespace lockstep
