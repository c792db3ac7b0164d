#include "passes/text_ir.hpp"

namespace lockstep::test {
namespace {

constexpr const char* kSum = R"(
    define spir_kernel void @k(ptr %out, float %a, float %b) noinline optnone {
      %product = fmul float %a, %b
      %sum = fsub float %a, %product
      store float %sum, ptr %out
      ret void
    })";

TEST(TidyTranslation, AllowsInliningAndFusesOnlyWhereTheModuleAllows) {
  EXPECT_THAT(runPass("tidy-translation", kSum), AllOf(lacks("noinline"), lacks("optnone"), lacks("fmuladd")));
  EXPECT_THAT(runPass("tidy-translation", std::string(kSum) + "!opencl.enable.FP_CONTRACT = !{}"),
              AllOf(HasSubstr("fneg float %a"), HasSubstr("@llvm.fmuladd.f32(float %1, float %b, float %a)")));
}

TEST(WrapKernels, GivesImagesAndStructuresTheFormOfClangs) {
  EXPECT_THAT(runPass("wrap-kernels", R"(
                  define spir_kernel void @k(ptr addrspace(1) %image, {i8, i32} %pair) !kernel_arg_base_type !0 {
                    ret void
                  }
                  !0 = !{!"image2d_t"})"),
              AllOf(HasSubstr("spir_kernel void @k(ptr addrspace(2) %0, ptr byval({ i8, i32 }) align 4 %1)"),
                    HasSubstr("!kernel_arg_name"), has(1, "spir_kernel")));
  EXPECT_TRUE(leavesAlone("wrap-kernels", "define void @f() { ret void }"));
}

TEST(BindBuiltins, UsesTheLibrarysTypesAndLeavesImportsAlone) {
  EXPECT_THAT(runPass("bind-builtins", R"(
                  declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))
                  define i32 @f(ptr addrspace(1) %image) {
                    %width = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
                    ret i32 %width
                  })"),
              HasSubstr("@_Z15get_image_width14ocl_image2d_ro(ptr addrspace(2)"));
  EXPECT_TRUE(leavesAlone("bind-builtins", "declare void @g() define void @f() { call void @g() ret void }"));
}

}  // namespace
}  // namespace lockstep::test
