#include "check_dsp/dsp_check_test.hpp"

namespace lockstep::test {
namespace {

using namespace testing;

class CheckedDspMemory : public DspCheckTest {
 protected:
  /// `body` starts at line 3, and has a heap in a buffer that nothing has written.
  std::vector<Finding> withHeap(const std::string& body) {
    constexpr size_t kHeapBytes = 1024;
    in_ = {Memory(clCreateBuffer(context(), CL_MEM_READ_WRITE, kHeapBytes, nullptr, nullptr))};
    return findingsIn("__heap_init_ddr((void*)in, " + std::to_string(kHeapBytes) + ");\n" + body);
  }
};

TEST_F(CheckedDspMemory, AHeapBlockHasItsOwnBounds) {
  const std::string blocks = "int* a = __malloc_ddr(16); int* b = __malloc_ddr(16); b[0] = 1;\n";
  EXPECT_THAT(withHeap(blocks + "a[out[0] + 4] = 2;"),
              ElementsAre(AllOf(isFault("out-of-bounds", 4), says("offset 16 of the heap block (16 bytes"))));
  EXPECT_THAT(withHeap(blocks + "a[out[0] + 3] = 2;"), IsEmpty());
}

TEST_F(CheckedDspMemory, AFreedBlockHasNoBytes) {
  EXPECT_THAT(withHeap("int* a = __malloc_ddr(16); a[0] = 1; __free_ddr(a);\nout[0] = a[0];"),
              ElementsAre(AllOf(isFault("out-of-bounds", 4), says("freed"))));
}

TEST_F(CheckedDspMemory, AnL2HeapBlockHasItsOwnBounds) {
  for (const std::string memory : {"tile", "__scratch_l2_start()"}) {
    const std::string block = "__heap_init_l2((void*)" + memory + ", 64); int* a = __malloc_l2(8);\n";
    EXPECT_THAT(findingsIn(block + "a[out[0] + 16] = 1;"), ElementsAre(isFault("out-of-bounds", 3)));
    EXPECT_THAT(findingsIn(block + "a[out[0] + 1] = 1;"), IsEmpty());
  }
}

TEST_F(CheckedDspMemory, AFreedBlockIsNotFoundAgain) {
  const std::string kept = "volatile global ulong* slot = (global ulong*)out; *slot = (ulong)__malloc_ddr(16);\n";
  EXPECT_THAT(withHeap(kept + "__free_ddr((void*)*slot); *(global int*)*slot = 1;"),
              ElementsAre(AllOf(isFault("out-of-bounds", 4), says("freed"))));
  EXPECT_THAT(withHeap(kept + "*(global int*)*slot = 1; __free_ddr((void*)*slot);"), IsEmpty());
}

TEST_F(CheckedDspMemory, CallocAndReallocWrite) {
  EXPECT_THAT(withHeap("int* a = __malloc_ddr(16); out[0] = a[1];"), ElementsAre(isFault("unwritten-read", 3)));
  EXPECT_THAT(withHeap("int* a = __calloc_ddr(4, 4); __malloc_ddr(8); out[0] = a[1];\n"
                       "a = __realloc_ddr(a, 64); out[1] = a[3];"),
              IsEmpty());
}

TEST_F(CheckedDspMemory, ScratchHasTheSizeThatTheCacheLeaves) {
  const std::string start = "char* scratch = (char*)__scratch_l2_start(); uint size = __scratch_l2_size();\n";
  EXPECT_THAT(findingsIn(start + "scratch[size] = 1;"),
              ElementsAre(AllOf(isFault("out-of-bounds", 3), says("scratch memory"))));
  EXPECT_THAT(findingsIn(start + "scratch[size - 1] = 1;"), IsEmpty());
}

TEST_F(CheckedDspMemory, AHostBlockIsFoundThroughAStoredPointer) {
  auto* allocate =
      reinterpret_cast<void* (*)(size_t)>(clGetExtensionFunctionAddressForPlatform(platform(), "__malloc_ddr"));
  auto* release = reinterpret_cast<void (*)(void*)>(clGetExtensionFunctionAddressForPlatform(platform(), "__free_ddr"));
  void* block = allocate(8);
  const auto slot = buffer(std::vector{reinterpret_cast<cl_ulong>(block)});
  const std::string source = "kernel void test(global ulong* slot, int i) {\n((global int*)*slot)[i] = 1; }";
  EXPECT_THAT(findingsOf(source, {.global = {1}}, slot, 1), IsEmpty());
  EXPECT_THAT(findingsOf(source, {.global = {1}}, slot, 2),
              ElementsAre(AllOf(isFault("out-of-bounds", 2), says("host-allocated block"))));
  release(block);
}

}  // namespace
}  // namespace lockstep::test
