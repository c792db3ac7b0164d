#include "core/sampler.hpp"

#include "api/checks.hpp"
#include "api/entry.hpp"
#include "api/info_writer.hpp"
#include "api/memory.hpp"

namespace lockstep {
namespace {

void setProperty(SamplerMode& mode, cl_sampler_properties name, cl_sampler_properties value) {
  const auto between = [&](cl_uint first, cl_uint last, const char* what) {
    require(value >= first && value <= last, CL_INVALID_VALUE, value, " is not valid as the ", what);
    return static_cast<cl_uint>(value);
  };
  switch (name) {
    case CL_SAMPLER_NORMALIZED_COORDS:
      mode.normalizedCoordinates = between(CL_FALSE, CL_TRUE, "choice of coordinates") != 0;
      break;
    case CL_SAMPLER_ADDRESSING_MODE:
      mode.addressing = between(CL_ADDRESS_NONE, CL_ADDRESS_MIRRORED_REPEAT, "addressing mode");
      break;
    case CL_SAMPLER_FILTER_MODE: mode.filter = between(CL_FILTER_NEAREST, CL_FILTER_LINEAR, "filter mode"); break;
    default: fail(CL_INVALID_VALUE, "unknown sampler property ", name);
  }
}

void describe(const Sampler& sampler, cl_sampler_info name, InfoWriter out) {
  switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT: return out.value<cl_uint>(sampler.applicationRefs());
    case CL_SAMPLER_CONTEXT: return out.value<cl_context>(sampler.context().handle());
    case CL_SAMPLER_NORMALIZED_COORDS: return out.value<cl_bool>(sampler.mode().normalizedCoordinates);
    case CL_SAMPLER_ADDRESSING_MODE: return out.value<cl_addressing_mode>(sampler.mode().addressing);
    case CL_SAMPLER_FILTER_MODE: return out.value<cl_filter_mode>(sampler.mode().filter);
    case CL_SAMPLER_PROPERTIES: return out.array<cl_sampler_properties>(sampler.propertyList());
    default: fail(CL_INVALID_VALUE, "unknown sampler query ", name);
  }
}

}  // namespace
}  // namespace lockstep

using namespace lockstep;

cl_sampler clCreateSamplerWithProperties(cl_context handle, const cl_sampler_properties* properties, cl_int* status) {
  return api::create(handle, status, [&] {
    Context& context = unwrap<Context>(handle);
    requireImages(context);
    SamplerMode mode;
    auto list =
        readProperties(properties, CL_INVALID_VALUE, [&](auto name, auto value) { setProperty(mode, name, value); });
    return make<Sampler>(context, mode, std::move(list));
  });
}

cl_sampler clCreateSampler(cl_context handle, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter,
                           cl_int* status) {
  return api::create(handle, status, [&] {
    Context& context = unwrap<Context>(handle);
    requireImages(context);
    SamplerMode mode;
    setProperty(mode, CL_SAMPLER_NORMALIZED_COORDS, normalized);
    setProperty(mode, CL_SAMPLER_ADDRESSING_MODE, addressing);
    setProperty(mode, CL_SAMPLER_FILTER_MODE, filter);
    return make<Sampler>(context, mode, std::vector<cl_sampler_properties>());
  });
}

cl_int clRetainSampler(cl_sampler sampler) {
  return api::retain<Sampler>(sampler);
}

cl_int clReleaseSampler(cl_sampler sampler) {
  return api::release<Sampler>(sampler);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t size, void* value, size_t* sizeOut) {
  return api::call(sampler, [&] { describe(unwrap<Sampler>(sampler), name, {size, value, sizeOut}); });
}
