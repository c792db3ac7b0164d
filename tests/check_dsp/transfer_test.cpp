#include "check_dsp/dsp_check_test.hpp"
#include "devices/dsp/transfer_side.hpp"

namespace lockstep::test {
namespace {

using namespace testing;

class CheckedTransfer : public DspCheckTest {
 protected:
  /// `body` starts at line 3, and has the channel `h`.
  std::vector<Finding> withChannel(const std::string& body) const {
    return findingsIn("EdmaMgr_Handle h = EdmaMgr_alloc(2);\n" + body + "\nEdmaMgr_free(h);");
  }
};

TEST_F(CheckedTransfer, OneOutOfBoundsIsLeftOut) {
  EXPECT_THAT(
      withChannel("EdmaMgr_copy1D1D(h, (void*)in, (void*)(out + 1), 64);"),
      ElementsAre(AllOf(isFault("out-of-bounds", 3), says("DMA write of 64 bytes at offset 4 of argument 'out'"))));
  EXPECT_THAT(read(out_), Each(0));
  EXPECT_THAT(withChannel("EdmaMgr_copy1D1D(h, (void*)in, (void*)out, 64);"), IsEmpty());
  EXPECT_THAT(read(out_), Each(7));
}

TEST_F(CheckedTransfer, PitchesCountInBothDirections) {
  const auto gather = [&](const std::string& start, const std::string& pitch) {
    return withChannel("EdmaMgr_copy2D1D(h, (void*)(in + " + start + "), (void*)tile, 4, 4, " + pitch + ");");
  };
  EXPECT_THAT(gather("0", "20"), IsEmpty());
  EXPECT_THAT(gather("1", "20"), ElementsAre(AllOf(isFault("out-of-bounds", 3), says("DMA read"))));
  EXPECT_THAT(gather("15", "-20"), IsEmpty());
  EXPECT_THAT(gather("14", "-20"), ElementsAre(says("at offset -4 of argument 'in'")));
}

TEST_F(CheckedTransfer, LocalAndPrivateArraysHaveBounds) {
  EXPECT_THAT(withChannel("EdmaMgr_copy1D1D(h, (void*)in, (void*)(tile + 8), 36);"),
              ElementsAre(says("variable 'tile'")));
  EXPECT_THAT(withChannel("int own[2]; EdmaMgr_copy1D1D(h, (void*)in, own, 12);"), ElementsAre(says("variable 'own'")));
  EXPECT_THAT(withChannel("int own[3]; EdmaMgr_copy1D1D(h, (void*)in, own, 12);"), IsEmpty());
}

TEST_F(CheckedTransfer, EachLinkIsChecked) {
  const auto chain = [&](const std::string& sizes) {
    return withChannel(
        "void* from[] = {(void*)in, (void*)in}; void* to[] = {(void*)(out + 8), (void*)(tile + 8)};\n"
        "int sizes[] = {" +
        sizes + "}; EdmaMgr_copy1D1DLinked(h, from, to, sizes, 2);");
  };
  EXPECT_THAT(chain("32, 32"), IsEmpty());
  EXPECT_THAT(chain("36, 32"), ElementsAre(AllOf(isFault("out-of-bounds", 4), says("argument 'out'"))));
  EXPECT_THAT(chain("32, 36"), ElementsAre(AllOf(isFault("out-of-bounds", 4), says("variable 'tile'"))));
}

TEST_F(CheckedTransfer, ARepeatHasTheEarlierShape) {
  EXPECT_THAT(withChannel("EdmaMgr_copy1D1D(h, (void*)in, (void*)out, 32); EdmaMgr_wait(h);\n"
                          "EdmaMgr_copyFast(h, (void*)in, (void*)(out + 8)); EdmaMgr_wait(h);\n"
                          "EdmaMgr_copyFast(h, (void*)in, (void*)(out + 9));"),
              ElementsAre(isFault("out-of-bounds", 5)));
}

TEST_F(CheckedTransfer, TheCopiesOfDspHAreAtTheirCaller) {
  EXPECT_THAT(findingsIn("__copy_wait(__copy_1D1D(0, (void*)out, (void*)in, 68));"),
              UnorderedElementsAre(AllOf(isFault("out-of-bounds", 2), says("'in'")), says("'out'")));
  EXPECT_THAT(findingsIn("__copy_wait(__copy_1D1D(0, (void*)tile, (void*)in, 64)); out[0] = tile[15];"), IsEmpty());
}

TEST_F(CheckedTransfer, AReadOnlyBufferIsNotWritten) {
  std::vector<int> contents(kInts);
  out_ = {Memory(clCreateBuffer(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, kInts * sizeof(int),
                                contents.data(), nullptr)),
          kInts};
  EXPECT_THAT(withChannel("EdmaMgr_copy1D1D(h, (void*)in, (void*)out, 4);"), ElementsAre(isFault("read-only", 3)));
  EXPECT_THAT(read(out_), Each(0));
  EXPECT_THAT(withChannel("EdmaMgr_copy1D1D(h, (void*)out, (void*)in, 4);"), IsEmpty());
}

TEST_F(CheckedTransfer, AnAddressInNoMemoryIsInvalid) {
  EXPECT_THAT(withChannel("EdmaMgr_copy1D1D(h, (void*)in, (void*)(ulong)(in[0] * 1024), 4);"),
              ElementsAre(isFault("invalid-pointer", 3)));
}

TEST_F(CheckedTransfer, APendingDestinationMustBeLeftAlone) {
  const std::string start = "EdmaMgr_copy1D1D(h, (void*)in, (void*)tile, 32);\n";
  EXPECT_THAT(withChannel(start + "out[0] = tile[7];"),
              ElementsAre(AllOf(isFault("used-before-wait", 4), isConflict("used-before-wait", 4, 3),
                                says("read of 4 bytes at offset 28 of variable 'tile'"))));
  EXPECT_THAT(withChannel(start + "tile[0] = 1;"), ElementsAre(isFault("used-before-wait", 4)));
  EXPECT_THAT(withChannel(start + "tile[8] = in[0]; EdmaMgr_wait(h); out[0] = tile[7];"), IsEmpty());
}

TEST_F(CheckedTransfer, APointerOfThePrivateSpaceIsSeenToo) {
  const std::string start = "private int* p = (private int*)(ulong)tile; EdmaMgr_copy1D1D(h, (void*)in, p, 32);\n";
  EXPECT_THAT(withChannel(start + "out[0] = p[7];"), ElementsAre(isFault("used-before-wait", 4)));
  EXPECT_THAT(withChannel(start + "p[8] = 1; out[0] = tile[8];"), IsEmpty());
}

TEST_F(CheckedTransfer, APendingDestinationMayBeABuffer) {
  const std::string start = "EdmaMgr_copy1D2D(h, (void*)in, (void*)out, 4, 4, 8);\n";
  EXPECT_THAT(withChannel(start + "in[15] = out[6];"), ElementsAre(isFault("used-before-wait", 4)));
  EXPECT_THAT(withChannel(start + "in[15] = out[5];"), IsEmpty());
}

TEST_F(CheckedTransfer, APendingSourceMustNotBeWritten) {
  const std::string start = "EdmaMgr_copy1D1D(h, (void*)in, (void*)out, 32);\n";
  EXPECT_THAT(withChannel(start + "in[7] = 1;"), ElementsAre(isConflict("used-before-wait", 4, 3)));
  EXPECT_THAT(withChannel(start + "in[8] = in[7];"), IsEmpty());
}

TEST_F(CheckedTransfer, AWaitCoversOnlyItsChannel) {
  const auto relay = [&](const std::string& waited) {
    return withChannel(
        "EdmaMgr_Handle g = EdmaMgr_alloc(1); EdmaMgr_copy1D1D(h, (void*)in, (void*)tile, 64);\n"
        "EdmaMgr_wait(" +
        waited + "); EdmaMgr_copy1D1D(g, (void*)tile, (void*)out, 64); EdmaMgr_free(g);");
  };
  EXPECT_THAT(relay("g"), ElementsAre(isConflict("used-before-wait", 4, 3)));
  EXPECT_THAT(relay("h"), IsEmpty());
}

TEST_F(CheckedTransfer, AKernelMustNotEndBeforeIt) {
  EXPECT_THAT(findingsIn("EdmaMgr_Handle h = EdmaMgr_alloc(1);\nEdmaMgr_copy1D1D(h, (void*)in, (void*)out, 64);"),
              UnorderedElementsAre(isFault("missing-wait", 3), isFault("leaked-channel", 2)));
}

TEST_F(CheckedTransfer, AChannelLeaksAtItsAllocation) {
  EXPECT_THAT(findingsIn("EdmaMgr_Handle kept = __ocl_EdmaMgr_alloc_intrakernel(1);\n"
                         "EdmaMgr_free(__ocl_EdmaMgr_alloc_intrakernel(1));"),
              ElementsAre(isFault("leaked-channel", 2)));
}

TEST_F(CheckedTransfer, ALaterKernelMayFreeAChannel) {
  run(kernelWith("out[0] = (int)(ulong)EdmaMgr_alloc(1); out[1] = __core_num();"), {.global = {1}}, in_, out_);
  const Kernel release = kernelWith(
      "if (__core_num() == out[1] && atomic_xchg(&in[0], 0)) EdmaMgr_free((EdmaMgr_Handle)(ulong)out[0]);"
      "__cycle_delay(1000000);");
  while (read(in_)[0] != 0) run(release, {.global = {32}, .local = {1}}, in_, out_);
  EXPECT_THAT(takeFindings(), IsEmpty());
}

TEST_F(CheckedTransfer, AnAbortGivesItsKernelsChannelsBack) {
  const Kernel aborts =
      kernelWith("EdmaMgr_copy1D1D(__ocl_EdmaMgr_alloc_intrakernel(1), (void*)in, (void*)out, 4); abort();");
  setArguments(aborts, in_, out_);
  enqueue(aborts, {.global = {1}});
  clFinish(queue());
  EXPECT_THAT(takeFindings(), ElementsAre(says("it called abort()")));
}

TEST(TransferSide, MeetsExactlyTheBytesOfItsLines) {
  for (int64_t pitch = -7; pitch <= 7; ++pitch) {
    const TransferSide side{.start = 40, .lineBytes = 3, .lines = 3, .pitch = pitch};
    for (uint64_t address = 20; address < 64; ++address) {
      for (uint64_t size = 1; size < 6; ++size) {
        bool meets = false;
        for (int64_t line = 0; line < side.lines; ++line) {
          const uint64_t start = side.start + line * pitch;
          meets |= address < start + side.lineBytes && start < address + size;
        }
        ASSERT_EQ(side.meets(address, size), meets) << pitch << ' ' << address << ' ' << size;
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::test
