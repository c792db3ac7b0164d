#include <CL/cl.h>

#include "compiler/requests.hpp"
#include "protocol/launch_block.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

KernelInfo describe(const std::string& source, const std::string& options = "") {
  return infoOf(build(source, options)).kernels.at(0);
}

TEST(KernelInfo, ValuesHaveOpenClsSizeAndAlignment) {
  struct Case {
    std::string type;
    uint32_t size;
    uint32_t alignment;
  };
  for (const auto& [type, size, alignment] : std::vector<Case>{
           {"char", 1, 4},
           {"char3", 4, 4},
           {"float3", 16, 16},
           {"double3", 32, 32},
           {"long16", 128, 128},
           {"struct { double a, b; }", 16, 8},
           {"struct { char a; float3 b; short c; }", 48, 16},
           {"struct __attribute__((packed)) { char a; int b; }", 5, 4},
           {"struct __attribute__((aligned(64))) { int a; }", 64, 64},
           {"union { char a[9]; long b; }", 16, 8},
       }) {
    const KernelInfo kernel = describe("typedef " + type + " T; kernel void k(char before, T value, char after) {}");
    const uint32_t offset = (sizeof(LaunchHeader) + alignment) / alignment * alignment;
    EXPECT_EQ(kernel.args.at(1).kind, ArgKind::Value) << type;
    EXPECT_EQ(kernel.args.at(1).size, size) << type;
    EXPECT_EQ(kernel.args.at(1).offset, offset) << type;
    EXPECT_EQ(kernel.args.at(2).offset, offset + (size + 3) / 4 * 4) << type;
    EXPECT_EQ(kernel.launchBlockSize, kernel.args.at(2).offset + 4) << type;
  }
}

TEST(KernelInfo, PointersImagesAndSamplersAreDescribed) {
  const KernelInfo kernel = describe(
      "typedef sampler_t Filter;\n"
      "kernel void k(global const volatile unsigned int* restrict a, constant float4* b, local char* c,\n"
      "              write_only image2d_array_t d, Filter e) {}");
  constexpr uint32_t kNone = CL_KERNEL_ARG_ACCESS_NONE;
  constexpr uint32_t kAll = CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_VOLATILE | CL_KERNEL_ARG_TYPE_RESTRICT;
  EXPECT_THAT(kernel.args, ElementsAre(FieldsAre(ArgKind::GlobalPointer, 120, 8, "a", "uint*", kNone, kAll, 0),
                                       FieldsAre(ArgKind::ConstantPointer, 128, 8, "b", "float4*", kNone,
                                                 CL_KERNEL_ARG_TYPE_CONST, 0),
                                       FieldsAre(ArgKind::LocalPointer, 136, 8, "c", "char*", kNone, 0, 0),
                                       FieldsAre(ArgKind::Image, 144, 48, "d", "image2d_array_t",
                                                 CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0, CL_MEM_OBJECT_IMAGE2D_ARRAY),
                                       FieldsAre(ArgKind::Sampler, 192, 4, "e", "Filter", kNone, 0, 0)));
}

TEST(KernelInfo, AttributesAreReported) {
  const KernelInfo kernel = describe(
      "__attribute__((reqd_work_group_size(8, 4, 1), work_group_size_hint(2, 1, 1), vec_type_hint(ushort4)))\n"
      "kernel void k() {}");
  EXPECT_EQ(kernel.attributes, "reqd_work_group_size(8,4,1) work_group_size_hint(2,1,1) vec_type_hint(ushort4)");
  EXPECT_THAT(kernel.requiredGroupSize, ElementsAre(8, 4, 1));
}

TEST(KernelInfo, GroupsMayBeUnevenFromOpenClC20On) {
  EXPECT_TRUE(describe("kernel void k() {}").needsUniformGroups);
  EXPECT_FALSE(describe("kernel void k() {}", "-cl-std=CL2.0").needsUniformGroups);
  EXPECT_FALSE(describe("kernel void k() {}", "-cl-std=CL3.0").needsUniformGroups);
  EXPECT_TRUE(describe("kernel void k() {}", "-cl-std=CL3.0 -cl-uniform-work-group-size").needsUniformGroups);
}

TEST(ProgramInfo, OnlyTheSourcesOwnVariablesTakeGlobalMemory) {
  EXPECT_EQ(infoOf(build("global char a; global long b[2];", "-cl-std=CL3.0")).globalVariableBytes, 24U);
  EXPECT_EQ(infoOf(build("__attribute__((used, annotate(\"note\"))) void f(void) {}")).globalVariableBytes, 0U);
}

TEST(KernelInfo, MemoryIncludesThatOfCallees) {
  const ProgramInfo program =
      infoOf(build("void deep(void) { int a[100]; a[0] = 1; }\n"
                   "kernel void inner() { local float tile[64]; tile[0] = 1; deep(); deep(); }\n"
                   "kernel void outer() { local int count; int b[10]; count = b[0] = 1; inner(); }\n"
                   "kernel void plain() {}"));
  ASSERT_EQ(program.kernels.size(), 3U);
  EXPECT_EQ(program.kernels[0].staticLocalBytes, 256U);
  EXPECT_EQ(program.kernels[0].privateBytes, 400U);
  EXPECT_EQ(program.kernels[1].staticLocalBytes, 260U);
  EXPECT_EQ(program.kernels[1].privateBytes, 440U);
  EXPECT_EQ(program.kernels[2].staticLocalBytes, 0U);
}

}  // namespace
}  // namespace lockstep::test
