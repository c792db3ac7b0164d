#include "check/shadow_test.hpp"

namespace lockstep::test {
namespace {

testing::Matcher<Finding> isUnwritten(uint32_t line) {
  return isFault("unwritten-read", line);
}

Memory freshBuffer(cl_context context, size_t bytes) {
  return Memory(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
}

class UnwrittenTest : public ShadowTest {};
INSTANTIATE_TEST_SUITE_P(Variants, UnwrittenTest, shadowVariants());

TEST_P(UnwrittenTest, LocalMemoryStartsAfreshInEachGroup) {
  expectOnlyWithFault(R"(if (!FAULT || g != 197) tile[t] = g;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[g] = tile[63 - t];)",
                      AllOf(isUnwritten(3), says("offset 20 of variable 'tile'")));
}

TEST_P(UnwrittenTest, AtomicUpdateReads) {
  expectOnlyWithFault(R"(if (!FAULT) atomic_xchg(tile + t, 0);
    atomic_inc(tile + t);)",
                      isUnwritten(2));
}

TEST_P(UnwrittenTest, OnlyUsedComponentsCount) {
  expectOnlyWithFault(R"(local int4 four[64]; local int3 three[64];
    four[t].x = g; four[t].zw = (int2)(t); vstore3((int3)(g), 0, (local int*)(three + t));
    barrier(CLK_LOCAL_MEM_FENCE);
    int3 sum = three[t ^ 1] * 2 + four[t ^ 1].xzw;
    a[g] = sum.x + sum.y + sum.z + (FAULT ? four[t].y : 0);)",
                      isUnwritten(5));
}

TEST_P(UnwrittenTest, PartlyWrittenStructuresMayBeCopied) {
  EXPECT_THAT(findingsIn(R"(typedef struct { char tag; int value; short spare; } S;
    local S records[64];
    records[t].tag = 1; records[t].value = g;
    S own = records[t];
    ((global S*)a)[g] = records[t];
    own.value += own.tag;
    ((global S*)b)[g] = own;)"),
              IsEmpty());
}

TEST_P(UnwrittenTest, KernelsWriteForLaterLaunches) {
  const Kernel copy = build(R"(kernel void k(global int* to, global const int* from) {
      to[get_global_id(0)] = from[get_global_id(0)];
    })");
  const Memory middle = freshBuffer(context(), 100 * sizeof(int));
  EXPECT_THAT(launch(copy, {{99}}, middle, zeros<int>(100)), IsEmpty());
  EXPECT_THAT(launch(copy, {{99}}, zeros<int>(100), middle), IsEmpty());
  EXPECT_THAT(launch(copy, {{100}}, zeros<int>(100), middle),
              ElementsAre(AllOf(isUnwritten(2), says("offset 396 of argument 'from'"))));
}

class HostWritesTest : public CheckTest {
 protected:
  static constexpr size_t kBytes = 256;

  template <typename Source>
  uint64_t unwrittenBytesOf(const Source& source) const {
    const Buffer<char> sink = zeros<char>(kBytes);
    setArgument(reader_, 0, sink);
    if constexpr (std::is_pointer_v<Source>) {
      check(clSetKernelArgSVMPointer(reader_, 1, source), "clSetKernelArgSVMPointer");
    } else {
      setArgument(reader_, 1, source);
    }
    run(reader_, {{kBytes}});
    const std::vector<Finding> findings = takeFindings();
    return findings.empty() ? 0 : findings.front().count;
  }

  const Kernel reader_ =
      kernel("kernel void k(global char* to, global char* from) { to[get_global_id(0)] = from[get_global_id(0)]; }");
  const Memory buffer_ = freshBuffer(context(), kBytes);
  std::array<char, kBytes> host_{};
};

TEST_F(HostWritesTest, WritesFillsAndMapsCount) {
  EXPECT_EQ(unwrittenBytesOf(buffer_), 256);
  check(clEnqueueWriteBuffer(queue(), buffer_, CL_TRUE, 1, 6, host_.data(), 0, nullptr, nullptr), "write");
  EXPECT_EQ(unwrittenBytesOf(buffer_), 250);
  check(clEnqueueFillBuffer(queue(), buffer_, host_.data(), 2, 60, 10, 0, nullptr, nullptr), "fill");
  EXPECT_EQ(unwrittenBytesOf(buffer_), 240);
  const std::array<size_t, 3> origin{100, 0, 0};
  const std::array<size_t, 3> region{5, 4, 1};
  check(clEnqueueWriteBufferRect(queue(), buffer_, CL_TRUE, origin.data(), origin.data(), region.data(), 16, 0, 16, 0,
                                 host_.data(), 0, nullptr, nullptr),
        "rectangle");
  EXPECT_EQ(unwrittenBytesOf(buffer_), 220);
  for (const cl_map_flags flags : {CL_MAP_READ, CL_MAP_WRITE}) {
    void* mapped = clEnqueueMapBuffer(queue(), buffer_, CL_TRUE, flags, 200, 20, 0, nullptr, nullptr, nullptr);
    check(clEnqueueUnmapMemObject(queue(), buffer_, mapped, 0, nullptr, nullptr), "unmap");
    EXPECT_EQ(unwrittenBytesOf(buffer_), flags == CL_MAP_READ ? 220 : 200);
  }
}

TEST_F(HostWritesTest, CopyCarriesWhatIsUnwritten) {
  const Buffer<char> target = zeros<char>(kBytes);
  check(clEnqueueWriteBuffer(queue(), buffer_, CL_TRUE, 70, 30, host_.data(), 0, nullptr, nullptr), "write");
  check(clEnqueueCopyBuffer(queue(), buffer_, target, 3, 50, 130, 0, nullptr, nullptr), "copy");
  EXPECT_EQ(unwrittenBytesOf(target), 100);
}

TEST_F(HostWritesTest, HostPointersAndNativeKernelsCount) {
  EXPECT_EQ(unwrittenBytesOf(Memory(clCreateBuffer(context(), CL_MEM_USE_HOST_PTR, kBytes, host_.data(), nullptr))), 0);
  cl_mem handle = buffer_;
  const void* place = static_cast<const void*>(&handle);
  check(
      clEnqueueNativeKernel(
          queue(), [](void*) {}, static_cast<void*>(&handle), sizeof(cl_mem), 1, &handle, &place, 0, nullptr, nullptr),
      "native kernel");
  EXPECT_EQ(unwrittenBytesOf(buffer_), 0);
}

TEST_F(HostWritesTest, OnlyCoarseGrainedSvmIsTracked) {
  void* coarse = clSVMAlloc(context(), CL_MEM_READ_WRITE, kBytes, 0);
  void* fine = clSVMAlloc(context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, kBytes, 0);
  check(clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_WRITE, coarse, 56, 0, nullptr, nullptr), "map");
  check(clEnqueueSVMUnmap(queue(), coarse, 0, nullptr, nullptr), "unmap");
  EXPECT_EQ(unwrittenBytesOf(coarse), 200);
  EXPECT_EQ(unwrittenBytesOf(fine), 0);
  clSVMFree(context(), coarse);
  clSVMFree(context(), fine);
}

}  // namespace
}  // namespace lockstep::test
