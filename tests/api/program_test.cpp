#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <thread>

#include "support/cl_test.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kSource = "kernel void put(global int* out) { *out = 7; } kernel void other() {}";

class ProgramTest : public ClTest {
 protected:
  static cl_int build(cl_program program, const char* options = nullptr) {
    return clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
  }

  static cl_int compile(cl_program program, const char* options = nullptr) {
    return clCompileProgram(program, 0, nullptr, options, 0, nullptr, nullptr, nullptr, nullptr);
  }

  Program compiled(const std::string& source) const {
    Program program = createProgram(source);
    check(compile(program), "clCompileProgram");
    return program;
  }

  Program link(const std::vector<cl_program>& inputs, const char* options = nullptr) {
    return Program(
        clLinkProgram(context(), 0, nullptr, options, inputs.size(), inputs.data(), nullptr, nullptr, &status_));
  }

  static std::string binaryOf(cl_program program) {
    std::string binary(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
    char* destination = binary.data();
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof destination, &destination, nullptr), "a query");
    return binary;
  }

  Program load(const std::string& binary) {
    const size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    return Program(clCreateProgramWithBinary(context(), 1, &onlyDevice_, &size, &bytes, &binaryStatus_, &status_));
  }

  int resultOf(cl_program program) const {
    const auto out = zeros<int>(1);
    run(createKernel(program, "put"), {.global = {1}}, out);
    return read(out)[0];
  }

  template <class T>
  T buildInfo(cl_program program, cl_program_build_info name) const {
    return info<T>(clGetProgramBuildInfo, program, device(), name);
  }

  cl_device_id onlyDevice_ = device();
  cl_device_id noDevice_ = nullptr;
  cl_int status_ = CL_SUCCESS;
  cl_int binaryStatus_ = CL_SUCCESS;
};

TEST_F(ProgramTest, JoinsSourceStringsByTheirLengths) {
  std::array strings{"kernel IGNORED", "void f() ", "{}\0"};
  const std::array<size_t, 3> lengths{7, 0, 3};
  const Program program(clCreateProgramWithSource(context(), 3, strings.data(), lengths.data(), nullptr));
  EXPECT_EQ(infoText(clGetProgramInfo, program.get(), CL_PROGRAM_SOURCE), "kernel void f() {}");
}

TEST_F(ProgramTest, RefusesBadSource) {
  const auto create = [&](cl_context context, cl_uint count, const char** strings) {
    EXPECT_EQ(clCreateProgramWithSource(context, count, strings, nullptr, &status_), nullptr);
    return status_;
  };
  std::array<const char*, 2> strings{kSource, nullptr};
  EXPECT_EQ(create(nullptr, 1, strings.data()), CL_INVALID_CONTEXT);
  EXPECT_EQ(create(context(), 0, strings.data()), CL_INVALID_VALUE);
  EXPECT_EQ(create(context(), 1, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(create(context(), 2, strings.data()), CL_INVALID_VALUE);
}

TEST_F(ProgramTest, RefusesWhatNoDeviceHas) {
  clCreateProgramWithBuiltInKernels(nullptr, 1, &onlyDevice_, "f", &status_);
  EXPECT_EQ(status_, CL_INVALID_CONTEXT);
  clCreateProgramWithBuiltInKernels(context(), 1, &noDevice_, "f", &status_);
  EXPECT_EQ(status_, CL_INVALID_DEVICE);
  clCreateProgramWithBuiltInKernels(context(), 1, &onlyDevice_, "f", &status_);
  EXPECT_EQ(status_, CL_INVALID_VALUE);
  const Program program = createProgram(kSource);
  EXPECT_EQ(clSetProgramReleaseCallback(program, [](cl_program, void*) {}, nullptr), CL_INVALID_OPERATION);
}

TEST_F(ProgramTest, RefusesHandlesOfOtherKinds) {
  auto* const wrong = reinterpret_cast<cl_program>(context());
  EXPECT_EQ(clRetainProgram(wrong), CL_INVALID_PROGRAM);
  EXPECT_EQ(clReleaseProgram(wrong), CL_INVALID_PROGRAM);
  EXPECT_EQ(build(wrong), CL_INVALID_PROGRAM);
  EXPECT_EQ(compile(wrong), CL_INVALID_PROGRAM);
  EXPECT_EQ(clGetProgramInfo(wrong, CL_PROGRAM_SOURCE, 0, nullptr, nullptr), CL_INVALID_PROGRAM);
  EXPECT_EQ(clGetProgramBuildInfo(wrong, device(), CL_PROGRAM_BUILD_LOG, 0, nullptr, nullptr), CL_INVALID_PROGRAM);
  EXPECT_EQ(clSetProgramSpecializationConstant(wrong, 0, sizeof status_, &status_), CL_INVALID_PROGRAM);
  EXPECT_EQ(clSetProgramReleaseCallback(wrong, nullptr, nullptr), CL_INVALID_PROGRAM);
}

TEST_F(ProgramTest, DescribesItselfBeforeAndAfterTheBuild) {
  const Program owner = createProgram(kSource);
  cl_program program = owner;
  EXPECT_EQ(info<cl_context>(clGetProgramInfo, program, CL_PROGRAM_CONTEXT), context());
  EXPECT_EQ(info<cl_uint>(clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT), 1U);
  EXPECT_THAT(infoArray<cl_device_id>(clGetProgramInfo, program, CL_PROGRAM_DEVICES), ElementsAre(device()));
  EXPECT_THAT(infoArray<char>(clGetProgramInfo, program, CL_PROGRAM_IL), ElementsAre());
  EXPECT_EQ(binaryOf(program), "");
  EXPECT_EQ(buildInfo<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
  for (const cl_program_info name :
       {CL_PROGRAM_NUM_KERNELS, CL_PROGRAM_KERNEL_NAMES, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT}) {
    EXPECT_EQ(clGetProgramInfo(program, name, 0, nullptr, nullptr), CL_INVALID_PROGRAM_EXECUTABLE);
  }

  ASSERT_EQ(build(program, " -D X=1"), CL_SUCCESS);
  EXPECT_EQ(buildInfo<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);
  EXPECT_EQ(buildInfo<cl_program_binary_type>(program, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  EXPECT_EQ(infoText(clGetProgramBuildInfo, program, device(), CL_PROGRAM_BUILD_OPTIONS), " -D X=1");
  EXPECT_EQ(buildLog(program), "");
  EXPECT_EQ(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 2U);
  EXPECT_EQ(infoText(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "put;other");
}

TEST_F(ProgramTest, RefusesBadQueries) {
  const Program program = createProgram(kSource);
  char small = 0;
  EXPECT_EQ(clGetProgramInfo(program, 0, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetProgramInfo(program, CL_PROGRAM_BINARIES, 1, &small, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetProgramBuildInfo(program, nullptr, CL_PROGRAM_BUILD_LOG, 0, nullptr, nullptr), CL_INVALID_DEVICE);
  EXPECT_EQ(clGetProgramBuildInfo(program, device(), 0, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(ProgramTest, BuildRefusesBadParameters) {
  const Program program = createProgram(kSource);
  EXPECT_EQ(clBuildProgram(program, 1, nullptr, "", nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clBuildProgram(program, 0, &onlyDevice_, "", nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, &status_), CL_INVALID_VALUE);
  EXPECT_EQ(clBuildProgram(program, 1, &noDevice_, "", nullptr, nullptr), CL_INVALID_DEVICE);
  EXPECT_EQ(build(program, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);
  EXPECT_THAT(buildLog(program), HasSubstr("-no-such-option"));
  EXPECT_EQ(build(program, "-lockstep-codegen=gang=3x3x3"), CL_INVALID_BUILD_OPTIONS);
  EXPECT_THAT(buildLog(program), HasSubstr("gang=3x3x3"));
}

TEST_F(ProgramTest, FailedBuildLeavesALogAndNoExecutable) {
  const Program program = createProgram("kernel void put(global int* out) {\n  *out = VALUE;\n}");
  ASSERT_EQ(build(program, "-DVALUE=3"), CL_SUCCESS);
  EXPECT_EQ(build(program), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(buildLog(program), HasSubstr(":2:10: error"));
  EXPECT_EQ(buildInfo<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
  EXPECT_EQ(binaryOf(program), "");
  ASSERT_EQ(build(program, "-DVALUE=4"), CL_SUCCESS);
  EXPECT_EQ(resultOf(program), 4);
}

TEST_F(ProgramTest, CannotBeRebuiltWhileItHasKernels) {
  const Program program = buildProgram(kSource);
  Kernel kernel = createKernel(program, "put");
  EXPECT_EQ(build(program), CL_INVALID_OPERATION);
  EXPECT_EQ(compile(program), CL_INVALID_OPERATION);
  kernel = {};
  EXPECT_EQ(build(program), CL_SUCCESS);
}

TEST_F(ProgramTest, CallbackSeesTheOutcomeAndMayReleaseTheProgram) {
  const char* source = "broken";
  cl_program program = clCreateProgramWithSource(context(), 1, &source, nullptr, nullptr);
  const auto callback = [](cl_program built, void* seen) {
    auto* const device = info<cl_device_id>(clGetProgramInfo, built, CL_PROGRAM_DEVICES);
    *static_cast<cl_int*>(seen) = info<cl_build_status>(clGetProgramBuildInfo, built, device, CL_PROGRAM_BUILD_STATUS);
    clReleaseProgram(built);
  };
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", callback, &status_), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(status_, CL_BUILD_ERROR);
}

TEST_F(ProgramTest, ThreadsBuildSideBySide) {
  std::array<int, 3> results{};
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    threads.emplace_back([&, i] {
      results[i] = resultOf(buildProgram("kernel void put(global int* p) { *p = " + std::to_string(i + 10) + "; }"));
    });
  }
  threads.clear();
  EXPECT_THAT(results, ElementsAre(10, 11, 12));
}

TEST_F(ProgramTest, RefusesASecondBuildWhileOneIsInProgress) {
  const Program program = createProgram(kSource);
  std::atomic<bool> wasRefused = false;
  const auto buildUntilRefused = [&](const std::string& name) {
    for (int i = 0; i < 500 && !wasRefused; ++i) {
      if (build(program, ("-D" + name + '=' + std::to_string(i)).c_str()) == CL_INVALID_OPERATION) wasRefused = true;
    }
  };
  std::jthread rival(buildUntilRefused, "A");
  buildUntilRefused("B");
  rival.join();
  EXPECT_TRUE(wasRefused);
}

TEST_F(ProgramTest, BuildsForEachDeviceOnItsOwn) {
  const auto mostParts = info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  if (mostParts < 2) GTEST_SKIP() << "the device cannot be partitioned";
  const std::array<cl_device_partition_property, 5> counts{CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
  std::array<cl_device_id, 2> parts{};
  ASSERT_EQ(clCreateSubDevices(device(), counts.data(), parts.size(), parts.data(), nullptr), CL_SUCCESS);
  const Context both(clCreateContext(nullptr, parts.size(), parts.data(), nullptr, nullptr, nullptr));
  for (cl_device_id part : parts) clReleaseDevice(part);
  const char* source = "kernel void differs(T value) {} kernel void same() {}";
  const Program program(clCreateProgramWithSource(both, 1, &source, nullptr, nullptr));
  EXPECT_EQ(clBuildProgram(program, 1, &onlyDevice_, "-DT=int", nullptr, nullptr), CL_INVALID_DEVICE);

  ASSERT_EQ(clBuildProgram(program, 1, &parts[0], "-DT=int", nullptr, nullptr), CL_SUCCESS);
  const Queue second(clCreateCommandQueue(both, parts[1], 0, nullptr));
  EXPECT_EQ(clEnqueueTask(second, createKernel(program, "same"), 0, nullptr, nullptr), CL_INVALID_PROGRAM_EXECUTABLE);

  ASSERT_EQ(clBuildProgram(program, 1, &parts[1], "-DT=long", nullptr, nullptr), CL_SUCCESS);
  clCreateKernel(program, "differs", &status_);
  EXPECT_EQ(status_, CL_INVALID_KERNEL_DEFINITION);
  Kernel same;
  ASSERT_EQ(clCreateKernelsInProgram(program, 1, same.out(), nullptr), CL_SUCCESS);
  EXPECT_EQ(clEnqueueTask(second, same, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(clFinish(second), CL_SUCCESS);
  EXPECT_EQ(clGetKernelWorkGroupInfo(same, nullptr, CL_KERNEL_WORK_GROUP_SIZE, 0, nullptr, nullptr), CL_INVALID_DEVICE);
}

TEST_F(ProgramTest, BinaryRunsAfterABuild) {
  const std::string binary = binaryOf(buildProgram(kSource));
  const Program program = load(binary);
  EXPECT_EQ(binaryStatus_, CL_SUCCESS);
  EXPECT_EQ(clCreateKernelsInProgram(program, 0, nullptr, nullptr), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(compile(program), CL_INVALID_OPERATION);
  EXPECT_EQ(build(program, "-wrong"), CL_INVALID_BUILD_OPTIONS);
  ASSERT_EQ(build(program), CL_SUCCESS);
  EXPECT_EQ(resultOf(program), 7);
  EXPECT_EQ(binaryOf(program), binary);
}

TEST_F(ProgramTest, RefusesBadBinaries) {
  const std::string binary = binaryOf(buildProgram(kSource));
  std::string flipped = binary;
  flipped[flipped.size() / 2] ^= 1;
  for (const std::string& bad : {binary.substr(0, binary.size() - 1), flipped, std::string("\177ELF")}) {
    EXPECT_EQ(load(bad).get(), nullptr);
    EXPECT_EQ(status_, CL_INVALID_BINARY);
    EXPECT_EQ(binaryStatus_, CL_INVALID_BINARY);
  }
  load("");
  EXPECT_EQ(status_, CL_INVALID_VALUE);
  EXPECT_EQ(binaryStatus_, CL_INVALID_VALUE);

  const auto create = [&](cl_context context, cl_uint count, const cl_device_id* devices) {
    clCreateProgramWithBinary(context, count, devices, nullptr, nullptr, nullptr, &status_);
    return status_;
  };
  EXPECT_EQ(create(nullptr, 1, &onlyDevice_), CL_INVALID_CONTEXT);
  EXPECT_EQ(create(context(), 0, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(create(context(), 1, &noDevice_), CL_INVALID_DEVICE);
  EXPECT_EQ(create(context(), 1, &onlyDevice_), CL_INVALID_VALUE);
}

TEST_F(ProgramTest, LinksObjectsAndReloadedLibraries) {
  const Program header = createProgram("int answer(void);");
  const Program user = createProgram("#include \"lib/answer.h\"\nkernel void put(global int* p) { *p = answer(); }");
  cl_program headerHandle = header;
  const char* name = "lib/answer.h";
  ASSERT_EQ(clCompileProgram(user, 0, nullptr, "", 1, &headerHandle, &name, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(buildInfo<cl_program_binary_type>(user, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);

  const Program library = load(binaryOf(link({compiled("int answer(void) { return 42; }")}, "-create-library")));
  EXPECT_EQ(buildInfo<cl_program_binary_type>(library, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  const Program linked = link({user, library});
  EXPECT_EQ(resultOf(linked), 42);
  EXPECT_EQ(build(linked), CL_INVALID_OPERATION);

  const Program incomplete = link({user});
  EXPECT_EQ(status_, CL_LINK_PROGRAM_FAILURE);
  EXPECT_THAT(buildLog(incomplete), HasSubstr("answer"));
}

TEST_F(ProgramTest, CompileRefusesBadParameters) {
  const Program program = createProgram(kSource);
  const Program foreign = Session().createProgram("");
  const char* name = "a.h";
  const auto withHeader = [&](cl_program header, const char** names) {
    return clCompileProgram(program, 0, nullptr, "", 1, &header, names, nullptr, nullptr);
  };
  EXPECT_EQ(withHeader(program, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(withHeader(nullptr, &name), CL_INVALID_PROGRAM);
  EXPECT_EQ(withHeader(foreign, &name), CL_INVALID_CONTEXT);
  EXPECT_EQ(clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, nullptr, &status_), CL_INVALID_VALUE);
  EXPECT_EQ(clCompileProgram(program, 1, &noDevice_, "", 0, nullptr, nullptr, nullptr, nullptr), CL_INVALID_DEVICE);
  EXPECT_EQ(compile(program, "-create-library"), CL_INVALID_COMPILER_OPTIONS);
  EXPECT_EQ(compile(createProgram("broken")), CL_COMPILE_PROGRAM_FAILURE);
}

TEST_F(ProgramTest, LinkRefusesBadParameters) {
  const Program object = compiled(kSource);
  const auto refusal = [&](const std::vector<cl_program>& inputs, const char* options = nullptr) {
    EXPECT_EQ(link(inputs, options).get(), nullptr);
    return status_;
  };
  EXPECT_EQ(refusal({}), CL_INVALID_VALUE);
  EXPECT_EQ(refusal({object, nullptr}), CL_INVALID_PROGRAM);
  EXPECT_EQ(refusal({Session().createProgram(kSource)}), CL_INVALID_CONTEXT);
  EXPECT_EQ(refusal({object, createProgram("")}), CL_INVALID_OPERATION);
  EXPECT_EQ(refusal({createProgram("")}), CL_INVALID_OPERATION);
  EXPECT_EQ(refusal({object}, "-DX"), CL_INVALID_LINKER_OPTIONS);
  cl_program input = object;
  clLinkProgram(nullptr, 0, nullptr, "", 1, &input, nullptr, nullptr, &status_);
  EXPECT_EQ(status_, CL_INVALID_CONTEXT);
  clLinkProgram(context(), 1, &noDevice_, "", 1, &input, nullptr, nullptr, &status_);
  EXPECT_EQ(status_, CL_INVALID_DEVICE);
}

TEST_F(ProgramTest, SeesHeadersThatChangeOrAppear) {
  const TemporaryFolder folder;
  const std::string options = "-I" + folder.path() + "/first -I" + folder.path() + "/second";
  const auto result = [&] {
    return resultOf(buildProgram("#include <v.h>\nkernel void put(global int* p) { *p = V; }", options));
  };
  folder.write("second/v.h", "#define V 1");
  EXPECT_EQ(result(), 1);
  folder.write("second/v.h", "#define V 2");
  EXPECT_EQ(result(), 2);
  folder.write("first/v.h", "#define V 3");
  EXPECT_EQ(result(), 3);
}

TEST_F(ProgramTest, EachBuildHasItsOwnProgramScopeVariables) {
  const std::string source = "global int count = 5, zero; kernel void put(global int* p) { *p = ++count + zero; }";
  const Program first = buildProgram(source, "-cl-std=CL3.0");
  EXPECT_GE(buildInfo<size_t>(first, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE), 2 * sizeof(int));
  EXPECT_EQ(resultOf(first), 6);
  EXPECT_EQ(resultOf(first), 7);
  EXPECT_EQ(resultOf(buildProgram(source, "-cl-std=CL3.0")), 6);
}

}  // namespace
}  // namespace lockstep::test
