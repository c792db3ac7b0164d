#include "protocol/dialect.hpp"

#include "protocol/gpu_variant.hpp"

namespace lockstep {

DeviceDialect cpuDialect() {
  return {.extensions = {"cl_khr_byte_addressable_store",
                         "cl_khr_global_int32_base_atomics",
                         "cl_khr_global_int32_extended_atomics",
                         "cl_khr_local_int32_base_atomics",
                         "cl_khr_local_int32_extended_atomics",
                         "cl_khr_int64_base_atomics",
                         "cl_khr_int64_extended_atomics",
                         "cl_khr_fp16",
                         "cl_khr_fp64",
                         "cl_khr_3d_image_writes",
                         "cl_khr_subgroups",
                         "cl_khr_subgroup_extended_types",
                         "cl_khr_subgroup_shuffle",
                         "cl_khr_subgroup_shuffle_relative",
                         "cl_khr_subgroup_rotate",
                         "cl_khr_subgroup_ballot",
                         "cl_khr_subgroup_non_uniform_vote",
                         "cl_khr_subgroup_non_uniform_arithmetic",
                         "cl_khr_subgroup_clustered_reduce",
                         "cl_intel_required_subgroup_size",
                         "cl_khr_image2d_from_buffer",
                         "cl_khr_icd",
                         "cl_khr_device_uuid",
                         "cl_khr_suggested_local_work_size",
                         "cl_khr_extended_bit_ops",
                         "cl_khr_integer_dot_product",
                         "cl_ext_cxx_for_opencl",
                         "cl_ext_float_atomics"},
          .features = {"__opencl_c_int64",
                       "__opencl_c_fp64",
                       "__opencl_c_images",
                       "__opencl_c_read_write_images",
                       "__opencl_c_3d_image_writes",
                       "__opencl_c_generic_address_space",
                       "__opencl_c_program_scope_global_variables",
                       "__opencl_c_atomic_order_acq_rel",
                       "__opencl_c_atomic_order_seq_cst",
                       "__opencl_c_atomic_scope_device",
                       "__opencl_c_atomic_scope_all_devices",
                       "__opencl_c_subgroups",
                       "__opencl_c_work_group_collective_functions",
                       "__opencl_c_integer_dot_product_input_4x8bit",
                       "__opencl_c_integer_dot_product_input_4x8bit_packed",
                       "__opencl_c_ext_fp16_global_atomic_load_store",
                       "__opencl_c_ext_fp16_global_atomic_add",
                       "__opencl_c_ext_fp16_global_atomic_min_max",
                       "__opencl_c_ext_fp16_local_atomic_load_store",
                       "__opencl_c_ext_fp16_local_atomic_add",
                       "__opencl_c_ext_fp16_local_atomic_min_max",
                       "__opencl_c_ext_fp32_global_atomic_add",
                       "__opencl_c_ext_fp32_global_atomic_min_max",
                       "__opencl_c_ext_fp32_local_atomic_add",
                       "__opencl_c_ext_fp32_local_atomic_min_max",
                       "__opencl_c_ext_fp64_global_atomic_add",
                       "__opencl_c_ext_fp64_global_atomic_min_max",
                       "__opencl_c_ext_fp64_local_atomic_add",
                       "__opencl_c_ext_fp64_local_atomic_min_max"},
          .maxLocalBytes = 256U << 10,
          .maxPrivateBytes = 16U << 20,
          .maxGlobalVariableBytes = 16U << 20,
          .subGroupSizes = {4, 8, 16, 32},
          .openClVersion = 310};
}

DeviceDialect gpuDialect(uint64_t maxLocalBytes) {
  DeviceDialect dialect = cpuDialect();
  dialect.extensions.insert(dialect.extensions.end(), {"cl_nv_compiler_options", "cl_nv_pragma_unroll"});
  dialect.maxLocalBytes = maxLocalBytes;
  dialect.maxPrivateBytes = 512U << 10;
  dialect.subGroupSizes = {kGpuSubGroupSize};
  dialect.inlinePtx = true;
  return dialect;
}

DeviceDialect dspDialect(uint64_t maxLocalBytes) {
  DeviceDialect dialect = cpuDialect();
  dialect.extensions = {"cl_khr_byte_addressable_store",
                        "cl_khr_global_int32_base_atomics",
                        "cl_khr_global_int32_extended_atomics",
                        "cl_khr_local_int32_base_atomics",
                        "cl_khr_local_int32_extended_atomics",
                        "cl_khr_fp64",
                        "cl_khr_icd",
                        "cl_ti_msmc_buffers",
                        "cl_ti_clmalloc",
                        "cl_ti_kernel_timeout_compute_unit"};
  dialect.features = {"__opencl_c_int64", "__opencl_c_fp64", "__opencl_c_generic_address_space"};
  dialect.maxLocalBytes = maxLocalBytes;
  dialect.subGroupSizes = {};
  dialect.tiDsp = true;
  dialect.openClVersion = 300;
  return dialect;
}

}  // namespace lockstep
