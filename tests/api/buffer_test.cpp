#include <atomic>

#include "api/api_test.hpp"

namespace lockstep::test {
namespace {

using BufferTest = ApiTest;

TEST_F(BufferTest, RefusesBadCreation) {
  int host = 0;
  const auto expectOfBoth = [](cl_int code, cl_context context, cl_mem_flags flags, size_t size, void* pointer) {
    EXPECT_EQ(creationStatus<Memory>(clCreateBuffer, context, flags, size, pointer), code) << flags;
    EXPECT_EQ(creationStatus<Memory>(clCreateBufferWithProperties, context, nullptr, flags, size, pointer), code);
  };
  expectOfBoth(CL_INVALID_CONTEXT, wrong<cl_context>(), 0, 4, nullptr);
  expectOfBoth(CL_INVALID_VALUE, context(), 1 << 20, 4, nullptr);
  expectOfBoth(CL_INVALID_VALUE, context(), CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr);
  expectOfBoth(CL_INVALID_VALUE, context(), CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 4, nullptr);
  expectOfBoth(CL_INVALID_VALUE, context(), CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, &host);
  expectOfBoth(CL_INVALID_HOST_PTR, context(), CL_MEM_USE_HOST_PTR, 4, nullptr);
  expectOfBoth(CL_INVALID_HOST_PTR, context(), 0, 4, &host);
  expectOfBoth(CL_INVALID_BUFFER_SIZE, context(), 0, 0, nullptr);
  const auto largest = deviceInfo<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  expectOfBoth(CL_INVALID_BUFFER_SIZE, context(), 0, largest + 1, nullptr);
  const Memory inTheWay = makeBuffer(largest / 2);
  expectOfBoth(CL_MEM_OBJECT_ALLOCATION_FAILURE, context(), 0, largest, nullptr);
  expectOfBoth(CL_SUCCESS, context(), 0, 4, nullptr);
  const std::array<cl_mem_properties, 3> unknown = {0x7FFF, 0, 0};
  EXPECT_EQ(creationStatus<Memory>(clCreateBufferWithProperties, context(), unknown.data(), 0, 4, nullptr),
            CL_INVALID_PROPERTY);
}

TEST_F(BufferTest, RefusesBadSubBuffers) {
  const Memory parent = makeBuffer(512, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY);
  const auto status = [](cl_mem from, cl_mem_flags flags, cl_buffer_region region) {
    return creationStatus<Memory>(clCreateSubBuffer, from, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  EXPECT_EQ(status(wrong<cl_mem>(), 0, {0, 4}), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(status(makeSubBuffer(parent, {0, 4}), 0, {0, 4}), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(status(parent, CL_MEM_READ_WRITE, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(status(parent, CL_MEM_HOST_READ_ONLY, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(status(parent, CL_MEM_ALLOC_HOST_PTR, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(status(parent, CL_MEM_HOST_NO_ACCESS, {0, 4}), CL_SUCCESS);
  EXPECT_EQ(status(parent, 0, {384, 129}), CL_INVALID_VALUE);
  EXPECT_EQ(status(parent, 0, {128, SIZE_MAX}), CL_INVALID_VALUE);
  EXPECT_EQ(status(parent, 0, {0, 0}), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(status(parent, 0, {4, 4}), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  const cl_buffer_region region = {0, 4};
  EXPECT_EQ(creationStatus<Memory>(clCreateSubBuffer, parent, 0, 0x7FFF, &region), CL_INVALID_VALUE);
  EXPECT_EQ(creationStatus<Memory>(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, nullptr),
            CL_INVALID_VALUE);
}

TEST_F(BufferTest, RefusesBadHandles) {
  const Memory memory = makeBuffer(4);
  EXPECT_EQ(clRetainMemObject(wrong<cl_mem>()), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clReleaseMemObject(wrong<cl_mem>()), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetMemObjectDestructorCallback(wrong<cl_mem>(), [](cl_mem, void*) {}, nullptr), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetMemObjectDestructorCallback(memory, nullptr, nullptr), CL_INVALID_VALUE);
  expectQueryRules(clGetMemObjectInfo, memory.get(), CL_MEM_SIZE, wrong<cl_mem>(), CL_INVALID_MEM_OBJECT);
}

TEST_F(BufferTest, RefusesBadRanges) {
  const Memory memory = makeBuffer(256);
  Bytes host(512);
  const auto mapStatus = [&](cl_map_flags flags, size_t offset, size_t size) {
    cl_int status = 1;
    clEnqueueMapBuffer(queue(), memory, CL_TRUE, flags, offset, size, 0, nullptr, nullptr, &status);
    return status;
  };
  const auto fill = [&](const void* pattern, size_t patternSize, size_t offset, size_t size) {
    return clEnqueueFillBuffer(queue(), memory, pattern, patternSize, offset, size, 0, nullptr, nullptr);
  };
  for (const auto [offset, size] : {cl_buffer_region{0, 257}, {256, 1}, {SIZE_MAX, 2}}) {
    EXPECT_EQ(clEnqueueReadBuffer(queue(), memory, CL_TRUE, offset, size, host.data(), 0, nullptr, nullptr),
              CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueWriteBuffer(queue(), memory, CL_TRUE, offset, size, host.data(), 0, nullptr, nullptr),
              CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueCopyBuffer(queue(), memory, makeBuffer(512), offset, 0, size, 0, nullptr, nullptr),
              CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueCopyBuffer(queue(), makeBuffer(512), memory, 0, offset, size, 0, nullptr, nullptr),
              CL_INVALID_VALUE);
    EXPECT_EQ(fill(host.data(), 1, offset, size), CL_INVALID_VALUE);
    EXPECT_EQ(mapStatus(CL_MAP_READ, offset, size), CL_INVALID_VALUE);
  }
  EXPECT_EQ(clEnqueueReadBuffer(queue(), memory, CL_TRUE, 0, 4, nullptr, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueWriteBuffer(queue(), memory, CL_TRUE, 0, 4, nullptr, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(fill(nullptr, 4, 0, 4), CL_INVALID_VALUE);
  for (const size_t patternSize : {0, 3, 256})
    EXPECT_EQ(fill(host.data(), patternSize, 0, patternSize), CL_INVALID_VALUE);
  EXPECT_EQ(fill(host.data(), 4, 2, 4), CL_INVALID_VALUE);
  EXPECT_EQ(fill(host.data(), 4, 0, 6), CL_INVALID_VALUE);
  EXPECT_EQ(mapStatus(CL_MAP_READ, 0, 0), CL_INVALID_VALUE);
  EXPECT_EQ(mapStatus(CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 4), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueUnmapMemObject(queue(), memory, host.data(), 0, nullptr, nullptr), CL_INVALID_VALUE);
  cl_mem handle = memory;
  EXPECT_EQ(clEnqueueMigrateMemObjects(queue(), 0, &handle, 0, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueMigrateMemObjects(queue(), 1, &handle, 1 << 20, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(BufferTest, RefusesBadBoxes) {
  const Memory memory = makeBuffer(256);
  const Memory other = makeBuffer(4096);
  Bytes host(4096);
  const Triple zero = {0, 0, 0};
  const auto expectOfAll = [&](cl_int code, const size_t* origin, const size_t* region, size_t rowPitch,
                               size_t slicePitch) {
    EXPECT_EQ(clEnqueueReadBufferRect(queue(), memory, CL_TRUE, origin, zero, region, rowPitch, slicePitch, 0, 0,
                                      host.data(), 0, nullptr, nullptr),
              code);
    EXPECT_EQ(clEnqueueWriteBufferRect(queue(), memory, CL_TRUE, origin, zero, region, rowPitch, slicePitch, 0, 0,
                                       host.data(), 0, nullptr, nullptr),
              code);
    EXPECT_EQ(clEnqueueCopyBufferRect(queue(), memory, other, origin, zero, region, rowPitch, slicePitch, 0, 0, 0,
                                      nullptr, nullptr),
              code);
  };
  expectOfAll(CL_SUCCESS, Triple{12, 2, 2}, Triple{4, 2, 2}, 16, 64);
  expectOfAll(CL_INVALID_VALUE, Triple{13, 2, 2}, Triple{4, 2, 2}, 16, 64);
  expectOfAll(CL_INVALID_VALUE, Triple{0, 0, size_t{1} << 58}, Triple{4, 2, 2}, 16, 64);
  expectOfAll(CL_INVALID_VALUE, nullptr, Triple{4, 2, 2}, 0, 0);
  expectOfAll(CL_INVALID_VALUE, zero, nullptr, 0, 0);
  expectOfAll(CL_INVALID_VALUE, zero, Triple{4, 0, 1}, 0, 0);
  expectOfAll(CL_INVALID_VALUE, zero, Triple{4, 2, 2}, 3, 0);
  expectOfAll(CL_INVALID_VALUE, zero, Triple{4, 2, 2}, 4, 4);
  expectOfAll(CL_INVALID_VALUE, zero, Triple{4, 2, 2}, 4, 9);
  EXPECT_EQ(clEnqueueCopyBufferRect(queue(), memory, memory, zero, Triple{128, 0, 0}, Triple{4, 2, 2}, 4, 8, 8, 16, 0,
                                    nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_F(BufferTest, FindsOverlapExactly) {
  const Memory memory = makeBuffer(512);
  const auto copy = [&](cl_mem from, cl_mem to, size_t toOffset, size_t size) {
    return clEnqueueCopyBuffer(queue(), from, to, 0, toOffset, size, 0, nullptr, nullptr);
  };
  EXPECT_EQ(copy(memory, memory, 8, 8), CL_SUCCESS);
  EXPECT_EQ(copy(memory, memory, 7, 8), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copy(makeSubBuffer(memory, {0, 256}), makeSubBuffer(memory, {128, 256}), 0, 128), CL_SUCCESS);
  EXPECT_EQ(copy(makeSubBuffer(memory, {0, 256}), makeSubBuffer(memory, {128, 256}), 0, 129), CL_MEM_COPY_OVERLAP);
  const auto copyBoxTo = [&](Triple origin) {
    return clEnqueueCopyBufferRect(queue(), memory, memory, Triple{0, 0, 0}, origin, Triple{4, 2, 2}, 16, 64, 16, 64, 0,
                                   nullptr, nullptr);
  };
  EXPECT_EQ(copyBoxTo({4, 0, 0}), CL_SUCCESS);
  EXPECT_EQ(copyBoxTo({0, 2, 0}), CL_SUCCESS);
  EXPECT_EQ(copyBoxTo({3, 1, 1}), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copyBoxTo({13, 0, 0}), CL_MEM_COPY_OVERLAP);  // its rows run on into the next ones
}

TEST_F(BufferTest, MovesBoxes) {
  const Bytes source = patternedBytes(6 * 5 * 4);
  const Buffer<uint8_t> first = zeros<uint8_t>(8 * 4 * 3);
  const Buffer<uint8_t> second = zeros<uint8_t>(3 * 2 * 2);
  const Triple region = {3, 2, 2};
  const Triple zero = {0, 0, 0};
  const Triple inner = {5, 1, 1};
  ASSERT_EQ(clEnqueueWriteBufferRect(queue(), first, CL_FALSE, inner, Triple{1, 3, 2}, region, 8, 32, 6, 30,
                                     source.data(), 0, nullptr, nullptr),
            CL_SUCCESS);
  ASSERT_EQ(clEnqueueCopyBufferRect(queue(), first, second, inner, zero, region, 8, 32, 0, 0, 0, nullptr, nullptr),
            CL_SUCCESS);
  const Bytes expected = {80, 81, 82, 86, 87, 88, 110, 111, 112, 116, 117, 118};
  EXPECT_EQ(read(second), expected);
  Bytes seen(expected.size());
  ASSERT_EQ(clEnqueueReadBufferRect(queue(), first, CL_TRUE, inner, zero, region, 8, 32, 0, 0, seen.data(), 0, nullptr,
                                    nullptr),
            CL_SUCCESS);
  EXPECT_EQ(seen, expected);
  EXPECT_EQ(std::ranges::count(read(first), 0), first.count - expected.size());
}

TEST_F(BufferTest, FillsAndCopiesRangesAndAcceptsEmptyOnes) {
  const Buffer<int> numbers = zeros<int>(8);
  const std::array pattern = {1, 2};
  EXPECT_EQ(clEnqueueFillBuffer(queue(), numbers, pattern.data(), 8, 8, 16, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(clEnqueueCopyBuffer(queue(), numbers, numbers, 12, 28, 4, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(clEnqueueFillBuffer(queue(), numbers, pattern.data(), 8, 0, 0, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(clEnqueueWriteBuffer(queue(), numbers, CL_TRUE, 0, 0, pattern.data(), 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_THAT(read(numbers), testing::ElementsAre(0, 0, 1, 2, 1, 2, 0, 2));
}

TEST_F(BufferTest, ASubBufferOfHostMemoryMapsToThatMemory) {
  Bytes host = patternedBytes(512);
  const Memory part = makeSubBuffer(makeBuffer(512, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, host.data()), {128, 64});
  EXPECT_EQ(info<void*>(clGetMemObjectInfo, part, CL_MEM_HOST_PTR), &host[128]);
  EXPECT_EQ(info<size_t>(clGetMemObjectInfo, part, CL_MEM_OFFSET), 128);
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, part, CL_MEM_FLAGS), CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY);
  void* mapped = clEnqueueMapBuffer(queue(), part, CL_TRUE, CL_MAP_READ, 4, 8, 0, nullptr, nullptr, nullptr);
  EXPECT_EQ(mapped, &host[132]);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, part, CL_MEM_MAP_COUNT), 1);
  EXPECT_EQ(clEnqueueUnmapMemObject(queue(), part, mapped, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(clEnqueueUnmapMemObject(queue(), part, mapped, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(BufferTest, LivesUntilItsCommandEndsThoughTheEventLivesOn) {
  std::atomic<bool> destroyed = false;
  const Event gate = makeUserEvent();
  cl_event after = gate;
  Event fill;
  {
    const Memory memory = makeBuffer(64);
    clSetMemObjectDestructorCallback(
        memory, [](cl_mem, void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; }, &destroyed);
    clEnqueueFillBuffer(queue(), memory, "x", 1, 0, 64, 1, &after, fill.out());
  }
  EXPECT_FALSE(destroyed);
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_EQ(waitFor(fill), CL_SUCCESS);
  EXPECT_TRUE(destroyed);
}

class SvmTest : public ApiTest {
 protected:
  static constexpr size_t kSize = 256;
  uint8_t* svm_ = static_cast<uint8_t*>(
      clSVMAlloc(context(), testsGpu() ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, kSize, 0));
};

TEST_F(SvmTest, AllocatesAlignedOrNotAtAll) {
  EXPECT_EQ(clSVMAlloc(wrong<cl_context>(), 0, 4, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context(), CL_MEM_SVM_ATOMICS, 4, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context(), CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context(), CL_MEM_USE_HOST_PTR, 4, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context(), 0, 0, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context(), 0, SIZE_MAX, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context(), 0, 4, 48), nullptr);
  for (const cl_uint alignment : {1, 128, 4096, 1 << 20}) {
    void* pointer = clSVMAlloc(context(), 0, 100, alignment);
    ASSERT_NE(pointer, nullptr);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(pointer) % alignment, 0);
    clSVMFree(context(), pointer);
  }
}

TEST_F(SvmTest, RefusesBadCommands) {
  Bytes host(2 * kSize);
  const auto copy = [&](void* to, const void* from, size_t size) {
    return clEnqueueSVMMemcpy(queue(), CL_TRUE, to, from, size, 0, nullptr, nullptr);
  };
  const auto fill = [&](void* to, size_t patternSize, size_t size) {
    return clEnqueueSVMMemFill(queue(), to, "abc", patternSize, size, 0, nullptr, nullptr);
  };
  const auto map = [&](cl_map_flags flags, void* at, size_t size) {
    return clEnqueueSVMMap(queue(), CL_TRUE, flags, at, size, 0, nullptr, nullptr);
  };
  const auto migrate = [&](cl_uint count, const void* at, size_t size, cl_mem_migration_flags flags) {
    return clEnqueueSVMMigrateMem(queue(), count, &at, &size, flags, 0, nullptr, nullptr);
  };
  EXPECT_EQ(copy(svm_, svm_ + 7, 8), CL_MEM_COPY_OVERLAP);
  const std::vector<cl_int> codes = {copy(nullptr, svm_, 4),
                                     copy(svm_, nullptr, 4),
                                     copy(svm_ + 1, host.data(), kSize),
                                     fill(nullptr, 4, 4),
                                     fill(svm_ + 1, 4, 4),
                                     fill(svm_, 3, 3),
                                     fill(svm_, 4, 6),
                                     map(CL_MAP_READ, nullptr, 4),
                                     map(CL_MAP_READ, svm_, 0),
                                     map(1 << 20, svm_, 4),
                                     migrate(0, svm_, 0, 0),
                                     migrate(1, host.data(), 0, 0),
                                     migrate(1, svm_, kSize + 1, 0),
                                     migrate(1, svm_, 0, 1 << 20),
                                     clEnqueueSVMUnmap(queue(), nullptr, 0, nullptr, nullptr),
                                     clEnqueueSVMFree(queue(), 1, nullptr, nullptr, nullptr, 0, nullptr, nullptr)};
  EXPECT_THAT(codes, testing::Each(CL_INVALID_VALUE));
}

TEST_F(SvmTest, FillsCopiesAndBacksABuffer) {
  ASSERT_EQ(clEnqueueSVMMemFill(queue(), svm_, "ab", 2, kSize, 0, nullptr, nullptr), CL_SUCCESS);
  ASSERT_EQ(clEnqueueSVMMemcpy(queue(), CL_TRUE, svm_ + 3, "xy", 2, 0, nullptr, nullptr), CL_SUCCESS);
  const Buffer<uint8_t> view = {makeBuffer(6, CL_MEM_USE_HOST_PTR, svm_), 6};
  EXPECT_THAT(read(view), testing::ElementsAre('a', 'b', 'a', 'x', 'y', 'b'));
  EXPECT_EQ(info<cl_bool>(clGetMemObjectInfo, view, CL_MEM_USES_SVM_POINTER), CL_TRUE);
  EXPECT_EQ(info<cl_bool>(clGetMemObjectInfo, makeBuffer(4), CL_MEM_USES_SVM_POINTER), CL_FALSE);
  EXPECT_EQ(creationStatus<Memory>(clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, kSize + 1, svm_),
            CL_INVALID_BUFFER_SIZE);
}

TEST_F(SvmTest, AQueuedFreeGoesToTheCallbackIfThereIsOne) {
  void* pointer = svm_;
  void* given = nullptr;
  const auto note = [](cl_command_queue, cl_uint, void** pointers, void* out) {
    *static_cast<void**>(out) = pointers[0];
  };
  const auto migrateStatus = [&] {
    clFinish(queue());
    return clEnqueueSVMMigrateMem(queue(), 1, const_cast<const void**>(&pointer), nullptr, 0, 0, nullptr, nullptr);
  };
  ASSERT_EQ(clEnqueueSVMFree(queue(), 1, &pointer, note, &given, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(migrateStatus(), CL_SUCCESS);
  EXPECT_EQ(given, pointer);
  ASSERT_EQ(clEnqueueSVMFree(queue(), 1, &pointer, nullptr, nullptr, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(migrateStatus(), CL_INVALID_VALUE);
}

}  // namespace
}  // namespace lockstep::test
