#include "core/context.hpp"

#include "api/checks.hpp"
#include "api/entry.hpp"
#include "api/platform.hpp"

namespace lockstep {
namespace {

void checkContextProperty(cl_context_properties name, cl_context_properties value) {
  switch (name) {
    case CL_CONTEXT_PLATFORM:
      return require(value == reinterpret_cast<cl_context_properties>(Platform::instance().handle()),
                     CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM is not Lockstep");
    case CL_CONTEXT_INTEROP_USER_SYNC:
      return require(value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY, "CL_CONTEXT_INTEROP_USER_SYNC is ",
                     value);
    default: fail(CL_INVALID_PROPERTY, "unknown context property ", name);
  }
}

/// `chooseDevices` is called once the other arguments have passed.
template <class ChooseDevices>
Ref<Context> createContext(const cl_context_properties* properties, Context::Notify notify, void* userData,
                           ChooseDevices&& chooseDevices) {
  std::vector<cl_context_properties> list = readProperties(properties, CL_INVALID_PROPERTY, checkContextProperty);
  require(notify != nullptr || userData == nullptr, CL_INVALID_VALUE, "there is user data but no callback");
  return make<Context>(chooseDevices(), std::move(list), notify, userData);
}

std::vector<Ref<Device>> distinctDevices(cl_uint count, const cl_device_id* handles) {
  require(count != 0 && handles != nullptr, CL_INVALID_VALUE, "a context needs at least one device");
  std::vector<Ref<Device>> devices;
  for (cl_device_id handle : std::span(handles, count)) {
    Ref<Device> device = unwrap<Device>(handle);
    if (std::ranges::count(devices, device) == 0) devices.push_back(std::move(device));
  }
  return devices;
}

void describe(const Context& context, cl_context_info name, InfoWriter out) {
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return out.value<cl_uint>(context.applicationRefs());
    case CL_CONTEXT_NUM_DEVICES: return out.value<cl_uint>(context.devices().size());
    case CL_CONTEXT_DEVICES: return out.array<cl_device_id>(handlesOf(context.devices()));
    case CL_CONTEXT_PROPERTIES: return out.array<cl_context_properties>(context.propertyList());
    default: fail(CL_INVALID_VALUE, "unknown context query ", name);
  }
}

}  // namespace
}  // namespace lockstep

using namespace lockstep;

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                           Context::Notify notify, void* userData, cl_int* status) {
  return api::create(nullptr, status, [&] {
    return createContext(properties, notify, userData, [&] { return distinctDevices(count, devices); });
  });
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type, Context::Notify notify,
                                   void* userData, cl_int* status) {
  return api::create(nullptr, status,
                     [&] { return createContext(properties, notify, userData, [&] { return findDevices(type); }); });
}

cl_int clRetainContext(cl_context context) {
  return api::retain<Context>(context);
}

cl_int clReleaseContext(cl_context context) {
  return api::release<Context>(context);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void* value, size_t* sizeOut) {
  return api::call(context, [&] { describe(unwrap<Context>(context), name, {size, value, sizeOut}); });
}

cl_int clSetContextDestructorCallback(cl_context context, void(CL_CALLBACK* callback)(cl_context, void*),
                                      void* userData) {
  return api::onDestruction<Context>(context, callback, userData);
}
