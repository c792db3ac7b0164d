#include "core/spirv_support.hpp"

#include <spirv/unified1/spirv.hpp>

#include "core/spirv_translator.hpp"

namespace lockstep {
namespace {

constexpr const char* kIlProgram = "cl_khr_il_program";

/// What an extension or a feature of OpenCL is in SPIR-V.
struct Counterpart {
  const char* openCl;
  std::vector<spv::Capability> capabilities;
  const char* extension = nullptr;
};

std::vector<Counterpart> counterparts() {
  using enum spv::Capability;
  return {
      {kIlProgram,
       {CapabilityAddresses, CapabilityFloat16Buffer, CapabilityInt8, CapabilityInt16, CapabilityInt64,
        CapabilityKernel, CapabilityLinkage, CapabilityVector16}},
      {"__opencl_c_images",
       {CapabilityImageBasic, CapabilityLiteralSampler, CapabilitySampled1D, CapabilityImage1D, CapabilitySampledBuffer,
        CapabilityImageBuffer}},
      {"__opencl_c_read_write_images", {CapabilityImageReadWrite}},
      {"__opencl_c_generic_address_space", {CapabilityGenericPointer}},
      {"cl_khr_fp16", {CapabilityFloat16}},
      {"cl_khr_fp64", {CapabilityFloat64}},
      {"cl_khr_int64_base_atomics", {CapabilityInt64Atomics}},
      {"cl_khr_subgroups", {CapabilityGroups, CapabilitySubgroupDispatch}},
      {"cl_khr_subgroup_ballot", {CapabilityGroupNonUniformBallot}},
      {"cl_khr_subgroup_clustered_reduce", {CapabilityGroupNonUniformClustered}},
      {"cl_khr_subgroup_non_uniform_arithmetic", {CapabilityGroupNonUniformArithmetic}},
      {"cl_khr_subgroup_non_uniform_vote", {CapabilityGroupNonUniform, CapabilityGroupNonUniformVote}},
      {"cl_khr_subgroup_shuffle", {CapabilityGroupNonUniformShuffle}},
      {"cl_khr_subgroup_shuffle_relative", {CapabilityGroupNonUniformShuffleRelative}},
      {"cl_khr_subgroup_rotate", {CapabilityGroupNonUniformRotateKHR}, "SPV_KHR_subgroup_rotate"},
      {"cl_khr_expect_assume", {CapabilityExpectAssumeKHR}, "SPV_KHR_expect_assume"},
      {"cl_khr_extended_bit_ops", {CapabilityBitInstructions}, "SPV_KHR_bit_instructions"},
      {"cl_khr_integer_dot_product",
       {CapabilityDotProduct, CapabilityDotProductInput4x8Bit, CapabilityDotProductInput4x8BitPacked},
       "SPV_KHR_integer_dot_product"},
      {"cl_khr_spirv_linkonce_odr", {}, "SPV_KHR_linkonce_odr"},
      {"cl_khr_spirv_no_integer_wrap_decoration", {}, "SPV_KHR_no_integer_wrap_decoration"},
      {"__opencl_c_ext_fp16_global_atomic_add", {CapabilityAtomicFloat16AddEXT}, "SPV_EXT_shader_atomic_float16_add"},
      {"__opencl_c_ext_fp16_global_atomic_min_max", {CapabilityAtomicFloat16MinMaxEXT}},
      {"__opencl_c_ext_fp32_global_atomic_add",
       {CapabilityAtomicFloat32AddEXT, CapabilityAtomicFloat64AddEXT},
       "SPV_EXT_shader_atomic_float_add"},
      {"__opencl_c_ext_fp32_global_atomic_min_max",
       {CapabilityAtomicFloat32MinMaxEXT, CapabilityAtomicFloat64MinMaxEXT},
       "SPV_EXT_shader_atomic_float_min_max"},
  };
}

}  // namespace

void addSpirvExtensions(std::vector<std::string>& extensions) {
  if (!spirvTranslator().isFound()) return;
  extensions.insert(extensions.end(), {kIlProgram, "cl_khr_expect_assume", "cl_khr_spirv_linkonce_odr",
                                       "cl_khr_spirv_no_integer_wrap_decoration", "cl_khr_spirv_queries"});
}

bool takesSpirv(const DeviceDescription& device) {
  return device.hasExtension(kIlProgram);
}

SpirvSupport spirvSupportOf(const DeviceDescription& device) {
  if (!takesSpirv(device)) return {};
  SpirvSupport support{.instructionSets = {"OpenCL.std", "OpenCL.DebugInfo.100"}};
  for (unsigned minor = 0; minor <= spirvTranslator().minorVersion; ++minor) {
    support.versions.push_back({CL_MAKE_VERSION(1, minor, 0), "SPIR-V"});
  }
  for (const auto& [openCl, capabilities, extension] : counterparts()) {
    if (!device.hasExtension(openCl) && !device.hasFeature(openCl)) continue;
    support.capabilities.insert(support.capabilities.end(), capabilities.begin(), capabilities.end());
    if (extension != nullptr) support.extensions.push_back(extension);
  }
  return support;
}

}  // namespace lockstep
