// What the host sees of the DSP.
#include <elf.h>

#include <array>
#include <cstdlib>
#include <filesystem>

#include "dsp/dsp_test.hpp"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Host = DspTest;

TEST_F(Host, SeesAnEmulatedAccelerator) {
  EXPECT_EQ(deviceInfo<cl_device_type>(CL_DEVICE_TYPE), CL_DEVICE_TYPE_ACCELERATOR);
  EXPECT_THAT(infoText(clGetDeviceInfo, device(), CL_DEVICE_NAME), HasSubstr("source-level emulation"));
  EXPECT_THAT(infoText(clGetDeviceInfo, device(), CL_DEVICE_EXTENSIONS),
              AllOf(HasSubstr("cl_ti_msmc_buffers"), Not(HasSubstr("cl_khr_fp64"))));
  EXPECT_THAT(infoText(clGetPlatformInfo, platform(), CL_PLATFORM_EXTENSIONS), HasSubstr("cl_ti_kernel_timeout"));
  EXPECT_EQ(deviceInfo<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), kCores);
  EXPECT_EQ(deviceInfo<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1U << 30);
  EXPECT_EQ(deviceInfo<cl_ulong>(CL_DEVICE_MSMC_MEM_SIZE_TI), kMsmcBytes);
  EXPECT_EQ(deviceInfo<cl_ulong>(CL_DEVICE_LOCAL_MEM_MAX_ALLOC_TI), kLocalBytes);
  EXPECT_EQ(deviceInfo<cl_ulong>(CL_DEVICE_GLOBAL_EXT2_MEM_SIZE_TI), 0U);
  EXPECT_EQ(deviceInfo<cl_bool>(CL_DEVICE_IMAGE_SUPPORT), CL_FALSE);
  EXPECT_NE(deviceInfo<cl_bitfield>(CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI, 0U);
}

TEST_F(Host, CannotExceedLocalMemory) {
  const Kernel filling = kernel("local char* memory", "memory[0] = 1;");
  run(filling, groups(1), LocalBytes{kLocalBytes});
  setArguments(filling, LocalBytes{kLocalBytes + 1});
  EXPECT_EQ(enqueue(filling, groups(1)), CL_OUT_OF_RESOURCES);
}

TEST_F(Host, SharesMsmcBetweenBuffersAndBlocks) {
  void* block = extension<void*(size_t)>("__malloc_msmc")(1000);
  Memory rest = createBuffer(CL_MEM_USE_MSMC_TI, kMsmcBytes - 1024);
  EXPECT_EQ(deviceInfo<cl_ulong>(CL_DEVICE_MSMC_MEM_MAX_ALLOC_TI), 0U);
  createBuffer(CL_MEM_USE_MSMC_TI, 1, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  EXPECT_EQ(extension<void*(size_t)>("__malloc_msmc")(1), nullptr);
  extension<void(void*)>("__free_msmc")(block);
  rest = {};
  EXPECT_EQ(deviceInfo<cl_ulong>(CL_DEVICE_MSMC_MEM_MAX_ALLOC_TI), kMsmcBytes);
}

TEST_F(Host, KernelsUseMallocedMemoryInPlace) {
  const auto isMalloced = extension<int(void*)>("__is_in_malloced_region");
  const auto release = extension<void(void*)>("__free_ddr");
  auto* block = static_cast<int*>(extension<void*(size_t)>("__malloc_ddr")(40));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(block) % 128, 0U);
  EXPECT_THAT((std::array{isMalloced(block), isMalloced(block + 9), isMalloced(block + 10)}), ElementsAre(1, 1, 0));
  run(kernel("global int* word", "*word = 7;"), groups(1),
      Memory(clCreateBuffer(context(), CL_MEM_USE_HOST_PTR, 4, block + 3, nullptr)));
  EXPECT_EQ(block[3], 7);
  release(block);
  EXPECT_EQ(isMalloced(block), 0);
  testing::internal::CaptureStderr();
  release(block);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("freed already"));
}

TEST_F(Host, SetsAddressSizedParametersWithFourBytes) {
  const auto values = zeros<cl_long>(2);
  const Kernel storing =
      kernel("global long* values, size_t size, ptrdiff_t step, ulong wide", "values[0] = size; values[1] = step;");
  run(storing, groups(1), values, cl_int{-1}, cl_int{-1}, cl_ulong{0});
  EXPECT_THAT(read(values), ElementsAre(0xFFFFFFFF, -1));
  const cl_int narrow = 0;
  EXPECT_EQ(clSetKernelArg(storing, 3, sizeof narrow, &narrow), CL_INVALID_ARG_SIZE);
}

cl_int loadBinary(cl_context context, cl_device_id device, const void* bytes, size_t size) {
  const auto* binary = static_cast<const unsigned char*>(bytes);
  cl_int status = CL_SUCCESS;
  const Program program(clCreateProgramWithBinary(context, 1, &device, &size, &binary, nullptr, &status));
  return status;
}

TEST_F(Host, IsToldToRecompileAC66xBinary) {
  const Elf32_Ehdr header{.e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB}, .e_machine = EM_TI_C6000};
  testing::internal::CaptureStderr();
  EXPECT_EQ(loadBinary(context(), device(), &header, sizeof header), CL_INVALID_BINARY);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), AllOf(HasSubstr("recompile"), HasSubstr("clocl")));
}

/// Runs `body` in a new process that has these variables, and matches what it has written to stderr.
void expectWith(std::initializer_list<std::pair<const char*, const char*>> variables, void (*body)(),
                const char* pattern) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto inChild = [&] {
    for (const auto [name, value] : variables) setenv(name, value, 1);
    const std::string cache = std::getenv("XDG_CACHE_HOME");
    body();
    std::filesystem::remove_all(cache);
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(inChild(), testing::ExitedWithCode(0), pattern);
}

cl_uint countDevices(cl_device_type type) {
  cl_platform_id platform = nullptr;
  cl_uint count = 0;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, type, 0, nullptr, &count);
  return count;
}

void expectNoDsp() {
  EXPECT_EQ(countDevices(CL_DEVICE_TYPE_ACCELERATOR), 0U);
}

TEST(Settings, TheDspHasToBeAskedForRightly) {
  expectWith({{"LOCKSTEP_DEVICES", ""}}, expectNoDsp, "^$");
  expectWith({{"LOCKSTEP_DEVICES", "dsp:c55x"}}, expectNoDsp, "the chips are am572x, ");
  expectWith({{"TI_OCL_COMPUTE_UNIT_LIST", "0,2"}}, expectNoDsp, "consecutive cores from 0 to 7");
  expectWith({{"TI_OCL_COMPUTE_UNIT_LIST", "7,8"}}, expectNoDsp, "consecutive cores from 0 to 7");
}

TEST(Settings, AnotherChipHasOtherLimits) {
  const auto body = [] {
    const DspSession dsp;
    EXPECT_EQ(dsp.deviceInfo<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 2U);
    EXPECT_EQ(dsp.deviceInfo<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE), 128U << 10);
    dsp.createBuffer(CL_MEM_USE_MSMC_TI, (1 << 20) + 1, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    EXPECT_EQ(dsp.freeChannels(), 28);
    EXPECT_THAT(dsp.notesOf("note(__cache_l2_256k());"), ElementsAre(0));
  };
  expectWith({{"LOCKSTEP_DEVICES", "dsp:AM572x"}}, body, "^$");
}

TEST(Settings, TisVariablesCount) {
  const auto body = [] {
    const DspSession dsp;
    EXPECT_THAT(dsp.notesOf("note(__core_num()); note(__local_core_num());"), ElementsAre(2, 0));
    EXPECT_EQ(dsp.deviceInfo<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 64U);
    EXPECT_EQ(dsp.deviceInfo<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), 0x10000U);
    EXPECT_THAT(infoText(clGetDeviceInfo, dsp.device(), CL_DEVICE_EXTENSIONS), HasSubstr("cl_khr_fp64"));
    EXPECT_EQ(dsp.outcomeOf(dsp.kernel("", "printf(\"bare\");"), groups(1)).output, "bare");
  };
  expectWith({{"TI_OCL_COMPUTE_UNIT_LIST", "2,3"},
              {"TI_OCL_WG_SIZE_LIMIT", "64"},
              {"TI_OCL_LIMIT_DEVICE_MAX_MEM_ALLOC_SIZE", "0x10000"},
              {"TI_OCL_ENABLE_FP64", "1"},
              {"TI_OCL_PRINTF_COREID", "0"},
              {"TI_OCL_KERNEL_TIMEOUT_COMPUTE_UNIT", "soon"}},
             body, "TI_OCL_KERNEL_TIMEOUT_COMPUTE_UNIT is ignored");
}

TEST(Settings, ATimeoutCanBeGivenToAllKernels) {
  const auto body = [] {
    const DspSession dsp;
    EXPECT_EQ(dsp.outcomeOf(dsp.kernel("", "__cycle_delay(-1);"), groups(1)).status, CL_ERROR_KERNEL_TIMEOUT_TI);
  };
  expectWith({{"TI_OCL_KERNEL_TIMEOUT_COMPUTE_UNIT", "5"}}, body, "^$");
}

TEST(Settings, TheCpuCanJoinButHasNoneOfTisExtensions) {
  const auto body = [] {
    const DspSession dsp;
    cl_device_id cpu = nullptr;
    ASSERT_EQ(clGetDeviceIDs(dsp.platform(), CL_DEVICE_TYPE_CPU, 1, &cpu, nullptr), CL_SUCCESS);
    const Context own(clCreateContext(nullptr, 1, &cpu, nullptr, nullptr, nullptr));
    EXPECT_EQ(clCreateBuffer(own, CL_MEM_USE_MSMC_TI, 4, nullptr, nullptr), nullptr);
    EXPECT_EQ(clCreateCommandQueue(own, cpu, CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI, nullptr), nullptr);
    EXPECT_EQ(clGetDeviceInfo(cpu, CL_DEVICE_MSMC_MEM_SIZE_TI, 0, nullptr, nullptr), CL_INVALID_VALUE);

    const Program program = dsp.buildProgram("kernel void test() { __cycle_delay(1); }");
    std::vector<char> binary(info<size_t>(clGetProgramInfo, program.get(), CL_PROGRAM_BINARY_SIZES));
    char* room = binary.data();
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof room, static_cast<void*>(&room), nullptr);
    EXPECT_EQ(loadBinary(dsp.context(), dsp.device(), room, binary.size()), CL_SUCCESS);
    EXPECT_EQ(loadBinary(own, cpu, room, binary.size()), CL_INVALID_BINARY);
  };
  expectWith({{"TI_OCL_CPU_DEVICE_ENABLE", "1"}}, body, "^$");
}

}  // namespace
}  // namespace lockstep::test
