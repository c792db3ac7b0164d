#include <gmock/gmock.h>

#include <array>

#include "support/cl_test.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;

constexpr const char* kSource = R"(
  kernel void every(global const int* restrict in, constant int* table, local int* scratch, float3 value,
                    read_only image2d_t from, write_only image2d_t to, sampler_t sampler) {}
  kernel void put(global int* out, int value) { if (out) *out = value; }
  __attribute__((reqd_work_group_size(8, 4, 1))) kernel void fixed(global int* out) {
    local int shared[100];
    shared[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = shared[*out];
  }
)";

enum EveryArgument : cl_uint { In, Table, Scratch, Value, From, To, SamplerArgument, ArgumentCount };

class KernelTest : public ClTest {
 protected:
  Memory image(cl_mem_flags flags, cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D) const {
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const cl_image_desc description{.image_type = type, .image_width = 1, .image_height = 1};
    return Memory(clCreateImage(context(), flags, &format, &description, nullptr, nullptr));
  }

  template <class Handle>
  cl_int setHandle(cl_uint index, Handle handle, size_t size = sizeof(Handle)) const {
    return clSetKernelArg(every_, index, size, &handle);
  }

  Program program_ = buildProgram(kSource, "-cl-kernel-arg-info");
  Kernel every_ = createKernel(program_, "every");
  Kernel put_ = createKernel(program_, "put");
  Kernel fixed_ = createKernel(program_, "fixed");
  cl_int status_ = CL_SUCCESS;
};

TEST_F(KernelTest, CreationRefusesBadParameters) {
  const auto create = [&](cl_program from, const char* name) {
    EXPECT_EQ(clCreateKernel(from, name, &status_), nullptr);
    return status_;
  };
  EXPECT_EQ(create(nullptr, "put"), CL_INVALID_PROGRAM);
  EXPECT_EQ(create(createProgram(kSource), "put"), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(create(program_, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(create(program_, "missing"), CL_INVALID_KERNEL_NAME);

  std::array<cl_kernel, 2> tooFew{};
  cl_uint count = 0;
  EXPECT_EQ(clCreateKernelsInProgram(nullptr, 0, nullptr, &count), CL_INVALID_PROGRAM);
  EXPECT_EQ(clCreateKernelsInProgram(program_, tooFew.size(), tooFew.data(), nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clCreateKernelsInProgram(program_, 0, nullptr, &count), CL_SUCCESS);
  EXPECT_EQ(count, 3U);
}

TEST_F(KernelTest, RefusesHandlesOfOtherKinds) {
  auto* const wrong = reinterpret_cast<cl_kernel>(program_.get());
  EXPECT_EQ(clRetainKernel(wrong), CL_INVALID_KERNEL);
  EXPECT_EQ(clReleaseKernel(wrong), CL_INVALID_KERNEL);
  EXPECT_EQ(clSetKernelArg(wrong, 0, 0, nullptr), CL_INVALID_KERNEL);
  EXPECT_EQ(clSetKernelArgSVMPointer(wrong, 0, nullptr), CL_INVALID_KERNEL);
  EXPECT_EQ(clSetKernelExecInfo(wrong, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, nullptr), CL_INVALID_KERNEL);
  EXPECT_EQ(clGetKernelInfo(wrong, CL_KERNEL_NUM_ARGS, 0, nullptr, nullptr), CL_INVALID_KERNEL);
  EXPECT_EQ(clGetKernelArgInfo(wrong, 0, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr), CL_INVALID_KERNEL);
  EXPECT_EQ(clGetKernelWorkGroupInfo(wrong, device(), CL_KERNEL_WORK_GROUP_SIZE, 0, nullptr, nullptr),
            CL_INVALID_KERNEL);
  EXPECT_EQ(clGetKernelSubGroupInfo(wrong, device(), 0, 0, nullptr, 0, nullptr, nullptr), CL_INVALID_KERNEL);
  EXPECT_EQ(clCloneKernel(wrong, &status_), nullptr);
  EXPECT_EQ(status_, CL_INVALID_KERNEL);
}

TEST_F(KernelTest, RefusesBadValuesAndLocalSizes) {
  const cl_float4 value{};
  EXPECT_EQ(clSetKernelArg(every_, ArgumentCount, sizeof value, &value), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(every_, Value, 3 * sizeof(float), &value), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(every_, Value, sizeof value, nullptr), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(every_, Value, sizeof value, &value), CL_SUCCESS);
  EXPECT_EQ(clSetKernelArg(every_, Scratch, sizeof value, &value), CL_INVALID_ARG_VALUE);
}

TEST_F(KernelTest, RefusesBadObjects) {
  const auto buffer = zeros<int>(1);
  EXPECT_EQ(setHandle(In, buffer.get(), 4), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(setHandle(In, context()), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(setHandle(Table, image(0).get()), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(setHandle(In, Session().zeros<int>(1).get()), CL_INVALID_CONTEXT);
  EXPECT_EQ(setHandle(From, buffer.get()), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(setHandle(From, cl_mem{}), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(setHandle(From, image(0, CL_MEM_OBJECT_IMAGE1D).get()), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(setHandle(From, image(CL_MEM_WRITE_ONLY).get()), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(setHandle(To, image(CL_MEM_READ_ONLY).get()), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(setHandle(SamplerArgument, buffer.get()), CL_INVALID_SAMPLER);
  EXPECT_EQ(setHandle(SamplerArgument, cl_sampler{}), CL_INVALID_SAMPLER);
  EXPECT_EQ(setHandle(SamplerArgument, cl_sampler{}, 4), CL_INVALID_ARG_SIZE);
}

TEST_F(KernelTest, RefusesBadSvmSettings) {
  EXPECT_EQ(clSetKernelArgSVMPointer(every_, ArgumentCount, nullptr), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArgSVMPointer(every_, Value, nullptr), CL_INVALID_ARG_VALUE);
  const cl_bool no = CL_FALSE;
  EXPECT_EQ(clSetKernelExecInfo(every_, 0, sizeof no, &no), CL_INVALID_VALUE);
  EXPECT_EQ(clSetKernelExecInfo(every_, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof no, &no), CL_INVALID_VALUE);
  EXPECT_EQ(clSetKernelExecInfo(every_, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void*), nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clSetKernelExecInfo(every_, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, nullptr), CL_SUCCESS);
  EXPECT_EQ(clSetKernelExecInfo(every_, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 1, &no), CL_INVALID_VALUE);
  EXPECT_EQ(clSetKernelExecInfo(every_, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof no, &no), CL_SUCCESS);

  const cl_bool yes = CL_TRUE;
  const auto svm = info<cl_device_svm_capabilities>(clGetDeviceInfo, device(), CL_DEVICE_SVM_CAPABILITIES);
  EXPECT_EQ(clSetKernelExecInfo(every_, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof yes, &yes),
            (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0 ? CL_SUCCESS : CL_INVALID_OPERATION);
}

TEST_F(KernelTest, TakesPointersIntoSvmAndNullBuffers) {
  auto* shared = static_cast<int*>(clSVMAlloc(context(), 0, 4 * sizeof(int), 0));
  setArgument(put_, 1, 9);
  ASSERT_EQ(clSetKernelArgSVMPointer(put_, 0, shared + 3), CL_SUCCESS);
  run(put_, {.global = {1}});
  run(put_, {.global = {1}}, cl_mem{}, 10);
  ASSERT_EQ(clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_READ, shared, 4 * sizeof(int), 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(shared[3], 9);
  clSVMFree(context(), shared);
}

TEST_F(KernelTest, CloneKeepsArgumentsAndGoesItsOwnWay) {
  const auto out = zeros<int>(1);
  setArguments(put_, out, 1);
  const Kernel clone(clCloneKernel(put_, nullptr));
  setArgument(put_, 1, 2);
  put_ = {};
  run(clone, {.global = {1}});
  EXPECT_THAT(read(out), ElementsAre(1));
}

TEST_F(KernelTest, DoesNotKeepItsArgumentsAlive) {
  bool isDestroyed = false;
  {
    const auto out = zeros<int>(1);
    clSetMemObjectDestructorCallback(out, [](cl_mem, void* flag) { *static_cast<bool*>(flag) = true; }, &isDestroyed);
    setArguments(put_, out, 1);
  }
  EXPECT_TRUE(isDestroyed);
  EXPECT_EQ(enqueue(put_, {.global = {1}}), CL_INVALID_KERNEL_ARGS);
}

TEST_F(KernelTest, DescribesItselfAndItsArguments) {
  cl_kernel kernel = every_;
  EXPECT_EQ(infoText(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), "every");
  EXPECT_EQ(info<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), ArgumentCount);
  EXPECT_EQ(info<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), program_.get());
  EXPECT_EQ(info<cl_context>(clGetKernelInfo, kernel, CL_KERNEL_CONTEXT), context());
  EXPECT_THAT(infoText(clGetKernelInfo, fixed_.get(), CL_KERNEL_ATTRIBUTES),
              testing::HasSubstr("reqd_work_group_size"));
  EXPECT_EQ(clGetKernelInfo(kernel, 0, 0, nullptr, nullptr), CL_INVALID_VALUE);

  EXPECT_EQ(infoText(clGetKernelArgInfo, kernel, In, CL_KERNEL_ARG_NAME), "in");
  EXPECT_EQ(infoText(clGetKernelArgInfo, kernel, In, CL_KERNEL_ARG_TYPE_NAME), "int*");
  EXPECT_EQ(info<cl_bitfield>(clGetKernelArgInfo, kernel, In, CL_KERNEL_ARG_TYPE_QUALIFIER),
            CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
  EXPECT_EQ(info<cl_uint>(clGetKernelArgInfo, kernel, To, CL_KERNEL_ARG_ACCESS_QUALIFIER),
            CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
  std::vector<cl_uint> spaces;
  for (const cl_uint index : {In, Table, Scratch, Value, From}) {
    spaces.push_back(info<cl_uint>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER));
  }
  EXPECT_THAT(spaces,
              ElementsAre(CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL,
                          CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL));
  EXPECT_EQ(clGetKernelArgInfo(kernel, ArgumentCount, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clGetKernelArgInfo(kernel, In, 0, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetKernelArgInfo(buildKernel("kernel void f(int a) {}"), 0, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr),
            CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
}

TEST_F(KernelTest, DescribesItsWorkGroups) {
  EXPECT_THAT(infoArray<size_t>(clGetKernelWorkGroupInfo, fixed_.get(), nullptr, CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
              ElementsAre(8, 4, 1));
  EXPECT_GE(info<cl_ulong>(clGetKernelWorkGroupInfo, fixed_.get(), device(), CL_KERNEL_LOCAL_MEM_SIZE), 400U);
  setArgument(every_, Scratch, LocalBytes{24});
  EXPECT_EQ(info<cl_ulong>(clGetKernelWorkGroupInfo, every_.get(), device(), CL_KERNEL_LOCAL_MEM_SIZE), 24U);
  EXPECT_EQ(info<size_t>(clGetKernelWorkGroupInfo, put_.get(), device(), CL_KERNEL_WORK_GROUP_SIZE),
            info<size_t>(clGetDeviceInfo, device(), CL_DEVICE_MAX_WORK_GROUP_SIZE));
  EXPECT_EQ(clGetKernelWorkGroupInfo(put_, device(), CL_KERNEL_GLOBAL_WORK_SIZE, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(clGetKernelWorkGroupInfo(put_, device(), 0, 0, nullptr, nullptr), CL_INVALID_VALUE);
  auto* const wrong = reinterpret_cast<cl_device_id>(context());
  EXPECT_EQ(clGetKernelWorkGroupInfo(put_, wrong, CL_KERNEL_WORK_GROUP_SIZE, 0, nullptr, nullptr), CL_INVALID_DEVICE);
  EXPECT_EQ(clGetKernelSubGroupInfo(put_, wrong, 0, 0, nullptr, 0, nullptr, nullptr), CL_INVALID_DEVICE);
}

TEST_F(KernelTest, DescribesItsSubGroups) {
  const auto ask = [&](cl_kernel_sub_group_info name, const std::vector<size_t>& input, size_t outputs = 1) {
    std::vector<size_t> answer(outputs, SIZE_MAX);
    status_ = clGetKernelSubGroupInfo(put_, device(), name, input.size() * sizeof(size_t), input.data(),
                                      outputs * sizeof(size_t), answer.data(), nullptr);
    return answer;
  };
  const size_t size = subGroupSize();
  EXPECT_THAT(ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, {10, 5}), ElementsAre(size));
  EXPECT_THAT(ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, {3}), ElementsAre(3));
  EXPECT_THAT(ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, {10, 5}), ElementsAre(64 / size));
  EXPECT_THAT(ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {3}, 2), ElementsAre(3 * size, 1));
  const size_t most = ask(CL_KERNEL_MAX_NUM_SUB_GROUPS, {})[0];
  EXPECT_THAT(ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {most + 1}, 3), ElementsAre(0, 0, 0));
  ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, {});
  EXPECT_EQ(status_, CL_INVALID_VALUE);
  ask(0, {1});
  EXPECT_EQ(status_, CL_INVALID_VALUE);
}

}  // namespace
}  // namespace lockstep::test
