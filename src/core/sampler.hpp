#pragma once

#include <vector>

#include "core/context.hpp"

namespace lockstep {

struct SamplerMode {
  bool normalizedCoordinates = true;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

class Sampler final : public ApiObject<cl_sampler, ObjectKind::Sampler, CL_INVALID_SAMPLER> {
 public:
  Sampler(Context& context, SamplerMode mode, std::vector<cl_sampler_properties> propertyList)
      : context_(context), mode_(mode), propertyList_(std::move(propertyList)) {}

  Context& context() const { return *context_; }
  const Context* owningContext() const override { return context_.get(); }
  const SamplerMode& mode() const { return mode_; }
  const std::vector<cl_sampler_properties>& propertyList() const { return propertyList_; }

  /// The kernel argument: the mode as OpenCL C's CLK_* constants. Those list the modes in the order of the host's.
  uint32_t bits() const {
    return (mode_.normalizedCoordinates ? 1U : 0U) | (mode_.addressing - CL_ADDRESS_NONE) << 1 |
           (mode_.filter == CL_FILTER_LINEAR ? 0x20U : 0x10U);
  }

 private:
  Ref<Context> context_;
  SamplerMode mode_;
  std::vector<cl_sampler_properties> propertyList_;
};

}  // namespace lockstep
