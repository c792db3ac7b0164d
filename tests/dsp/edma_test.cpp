#include <random>

#include "dsp/dsp_test.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;

constexpr size_t kBytes = 300'000;
constexpr const char* kBuffers = "global char* source, global char* target";
constexpr const char* kPreamble = R"(
    char *s = (char*)source, *t = (char*)target;
    EdmaMgr_Handle h = __ocl_EdmaMgr_alloc_intrakernel(2);
    void* from[] = {s + 1, s + 5000};
    void* to[] = {t + 7000, t + 2000};
    int bytes[] = {3, 17}, lines[] = {5, 2}, pitch[] = {11, -40}, other[] = {-7, 19};
)";

/// Offsets in the two buffers.
struct Lines {
  int from, to, bytes, lines = 1, fromPitch = 0, toPitch = 0;
};

struct CopyCase {
  const char* name;
  const char* code;  ///< an expression that should be 0
  std::vector<Lines> expected;
};

std::vector<cl_uchar> randomBytes(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<cl_uchar> bytes(kBytes);
  for (cl_uchar& byte : bytes) byte = random();
  return bytes;
}

const auto kCaseName = [](const auto& test) { return test.param.name; };

class Copy : public DspTest, public testing::WithParamInterface<CopyCase> {};

TEST_P(Copy, MovesExactlyItsBytes) {
  const std::vector<cl_uchar> contents = randomBytes(1);
  std::vector<cl_uchar> expected = randomBytes(2);
  const auto source = buffer(contents);
  const auto target = buffer(expected);
  for (const auto [from, to, bytes, lines, fromPitch, toPitch] : GetParam().expected) {
    for (int i = 0; i < lines; ++i) std::copy_n(&contents[from + i * fromPitch], bytes, &expected[to + i * toPitch]);
  }
  const std::string body = kPreamble + ("if (" + std::string(GetParam().code) + ") abort();") +
                           "EdmaMgr_wait(h); if (EdmaMgr_free(h) != EdmaMgr_SUCCESS) abort();";
  EXPECT_THAT(outcomeOf(kernel(kBuffers, body), groups(1), source, target), testing::FieldsAre(CL_COMPLETE, "", ""));
  EXPECT_TRUE(read(target) == expected);
  EXPECT_TRUE(read(source) == contents);
}

INSTANTIATE_TEST_SUITE_P(
    Edma, Copy,
    testing::ValuesIn(std::vector<CopyCase>{
        {"Block", "EdmaMgr_copy1D1D(h, s + 3, t + 5, 200001)", {{3, 5, 200001}}},
        {"Nothing", "EdmaMgr_copy1D1D(h, s, t, 0) || EdmaMgr_copy2D2D(h, s, t, 4, 0, 8)", {}},
        {"OntoItself", "EdmaMgr_copy1D1D(h, t, t, 100000)", {}},
        {"Scatter", "EdmaMgr_copy1D2D(h, s, t + 1, 7, 9, 32767)", {{0, 1, 7, 9, 7, 32767}}},
        {"Gather", "EdmaMgr_copy2D1D(h, s + 70000, t, 7, 3, -32768)", {{70000, 0, 7, 3, -32768, 7}}},
        {"MostLines", "EdmaMgr_copy2D2D(h, s, t + 1, 2, 65535, 3)", {{0, 1, 2, 65535, 3, 3}}},
        {"LongestLine", "EdmaMgr_copy2D1D(h, s, t, 65535, 2, 100)", {{0, 0, 65535, 2, 100, 65535}}},
        {"TwoPitches", "EdmaMgr_copy2D2DSep(h, s, t + 900, 5, 8, 0, -100)", {{0, 900, 5, 8, 0, -100}}},
        {"LargeScatter", "EdmaMgr_copy1D2DLarge(h, s, t, 9, 3, 100000)", {{0, 0, 9, 3, 9, 100000}}},
        {"LargeGather", "EdmaMgr_copy2D1DLarge(h, s + 200000, t, 9, 3, -100000)", {{200000, 0, 9, 3, -100000, 9}}},
        {"LinkedBlocks", "EdmaMgr_copy1D1DLinked(h, from, to, bytes, 2)", {{1, 7000, 3}, {5000, 2000, 17}}},
        {"LinkedScatter",
         "EdmaMgr_copy1D2DLinked(h, from, to, bytes, lines, pitch, 2)",
         {{1, 7000, 3, 5, 3, 11}, {5000, 2000, 17, 2, 17, -40}}},
        {"LinkedGather",
         "EdmaMgr_copy2D1DLinked(h, from, to, bytes, lines, pitch, 2)",
         {{1, 7000, 3, 5, 11, 3}, {5000, 2000, 17, 2, -40, 17}}},
        {"LinkedOnePitch",
         "EdmaMgr_copy2D2DLinked(h, from, to, bytes, lines, pitch, 2)",
         {{1, 7000, 3, 5, 11, 11}, {5000, 2000, 17, 2, -40, -40}}},
        {"LinkedTwoPitches",
         "EdmaMgr_copy2D2DSepLinked(h, from, to, bytes, lines, pitch, other, 2)",
         {{1, 7000, 3, 5, 11, -7}, {5000, 2000, 17, 2, -40, 19}}},
        {"Fast",
         "EdmaMgr_copy2D2DSep(h, s, t, 5, 4, 9, 6) || (EdmaMgr_wait(h), EdmaMgr_copyFast(h, s + 50, t + 99))",
         {{0, 0, 5, 4, 9, 6}, {50, 99, 5, 4, 9, 6}}},
        {"LinkedFast",
         "EdmaMgr_copy1D1DLinked(h, from, to, bytes, 2) || (EdmaMgr_wait(h), from[1] = s, to[0] = t, to[1] = t + 50, "
         "EdmaMgr_copyLinkedFast(h, from, to, 2))",
         {{1, 7000, 3}, {5000, 2000, 17}, {1, 0, 3}, {0, 50, 17}}},
        {"LinkedFastKeepsTheLaterAddresses",
         "EdmaMgr_copy1D1DLinked(h, from, to, bytes, 2) || (EdmaMgr_wait(h), t[2000] ^= 1, to[0] = t, to[1] = t + 50, "
         "EdmaMgr_copyLinkedFast(h, from, to, 1))",
         {{1, 7000, 3}, {5000, 2000, 17}, {1, 0, 3}}},
        {"RuntimeBlock", "__copy_wait(__copy_1D1D(0, t + 2, s, 70000)), 0", {{0, 2, 70000}}},
        {"RuntimeGather", "__copy_wait(__copy_2D1D(0, t, s, 3, 4, 10)), 0", {{0, 0, 3, 4, 10, 3}}},
        {"RuntimeScatter", "__copy_wait(__copy_1D2D(0, t, s, 3, 4, 10)), 0", {{0, 0, 3, 4, 3, 10}}},
    }),
    kCaseName);

struct MisuseCase {
  const char* name;
  const char* code;
  const char* reason;
};

class Misuse : public DspTest, public testing::WithParamInterface<MisuseCase> {};

TEST_P(Misuse, FailsTheEventAndMovesNothing) {
  const auto source = buffer(std::vector<char>(kBytes, 1));
  const auto target = zeros<char>(kBytes);
  const Kernel misusing = kernel(kBuffers, kPreamble + std::string(GetParam().code) + "; t[0] = 2;");
  EXPECT_THAT(outcomeOf(misusing, groups(1), source, target), isMisuse(GetParam().reason));
  EXPECT_TRUE(read(target) == std::vector<char>(kBytes));
  EXPECT_EQ(freeChannels(), kFreeChannels);
}

INSTANTIATE_TEST_SUITE_P(
    Edma, Misuse,
    testing::ValuesIn(std::vector<MisuseCase>{
        {"NullHandle", "EdmaMgr_copy1D1D(0, s, t, 4)",
         "kernel 'test' on core 0 misused EdmaMgr_copy1D1D: the handle is null"},
        {"InvalidHandle", "EdmaMgr_wait(s)", "the handle is invalid"},
        {"FreedHandle", "EdmaMgr_free(h); EdmaMgr_copy1D1D(h, s, t, 4)", "has been freed"},
        {"FreedTwice", "EdmaMgr_free(h); EdmaMgr_free(h)", "has been freed"},
        {"FreedHandleOfAReusedChannel", "EdmaMgr_free(h); __ocl_EdmaMgr_alloc_intrakernel(1); EdmaMgr_wait(h)",
         "has been freed"},
        {"Pitch", "EdmaMgr_copy1D2D(h, s, t, 4, 2, 32768)", "pitch 32768"},
        {"NegativePitch", "EdmaMgr_copy2D2DSep(h, s, t + 40000, 4, 2, 4, -32769)", "pitch -32769"},
        {"LineCount", "EdmaMgr_copy2D2D(h, s, t, 1, 65536, 1)", "line count 65536"},
        {"LineLength", "EdmaMgr_copy2D1DLarge(h, s, t, 65536, 2, 70000)", "line length 65536"},
        {"NegativeLength", "EdmaMgr_copy1D1D(h, s, t, -1)", "length -1"},
        {"NegativeLineCount", "EdmaMgr_copy2D1D(h, s, t, 1, -1, 1)", "line count -1"},
        {"NullSource", "EdmaMgr_copy1D1D(h, 0, t, 1)", "source is null"},
        {"NullArray", "EdmaMgr_copy1D1DLinked(h, from, 0, bytes, 2)", "arrays is null"},
        {"LongLinkInAChain", "bytes[1] = 65536; EdmaMgr_copy1D1DLinked(h, from, to, bytes, 2)", "line length 65536"},
        {"TooManyLinks", "EdmaMgr_copy1D1DLinked(h, from, to, bytes, 3)", "allocated for 2"},
        {"FastWithoutAShape", "EdmaMgr_copyFast(h, s, t)", "no earlier transfer"},
        {"FastAfterReallocation",
         "EdmaMgr_copy1D1D(h, s, s, 4); EdmaMgr_free(h); EdmaMgr_copyFast(__ocl_EdmaMgr_alloc_intrakernel(1), s, t)",
         "no earlier transfer"},
        {"FastPastTheChain", "EdmaMgr_copy1D1D(h, s, s, 4); EdmaMgr_copyLinkedFast(h, from, to, 2)",
         "last chain had 1"},
    }),
    kCaseName);

using Channels = DspTest;

TEST_F(Channels, FreeingNullIsAnErrorCode) {
  EXPECT_THAT(notesOf("note(EdmaMgr_free(0));"), ElementsAre(-4));
}

TEST_F(Channels, AreRecycledFromItemToItem) {
  const std::vector<cl_uchar> contents = randomBytes(3);
  const auto target = zeros<cl_uchar>(kBytes);
  const Kernel copying = kernel(kBuffers, R"(
      EdmaMgr_Handle h = __ocl_EdmaMgr_alloc_intrakernel(1);
      size_t at = get_global_id(0) * 100;
      EdmaMgr_copy1D1D(h, source + at, target + at, 100);
      EdmaMgr_free(h);)");
  run(copying, {.global = {kBytes / 100}, .local = {50}}, buffer(contents), target);
  EXPECT_TRUE(read(target) == contents);
}

TEST_F(Channels, ACrossKernelOneOutlastsAnAbortAndServesItsOwnCore) {
  const auto kept = zeros<cl_ulong>(1);
  const Kernel allocating = kernel("global ulong* kept", R"(
      *kept = (ulong)EdmaMgr_alloc(1);
      __ocl_EdmaMgr_alloc_intrakernel(1);
      abort();)");
  EXPECT_EQ(outcomeOf(allocating, groups(1), kept).status, CL_ERROR_KERNEL_ABORT_TI);
  EXPECT_EQ(freeChannels(), kFreeChannels - 1);
  const Kernel freeing =
      kernel("global ulong* kept, int core", "if (__core_num() == core) EdmaMgr_free((void*)*kept);");
  EXPECT_THAT(outcomeOf(freeing, groups(2), kept, 1), isMisuse("belongs to core 0"));
  EXPECT_EQ(outcomeOf(freeing, groups(2), kept, 0).status, CL_COMPLETE);
  EXPECT_EQ(freeChannels(), kFreeChannels);
}

}  // namespace
}  // namespace lockstep::test
