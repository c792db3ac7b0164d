#include "protocol/program_binary.hpp"

#include <gtest/gtest.h>

#include "protocol/hash.hpp"

namespace lockstep {
namespace {

ProgramBinary sample() {
  const ArgInfo argument{ArgKind::Image, 120, 48, "picture", "image2d_t", 1, 2, 3};
  const KernelInfo kernel{"blur", "vec_type_hint(int)", {argument}, 168, {4, 5, 6}, 7, 8, false, true};
  return {BinaryType::Executable, false, true, {{kernel}, {"%d\n"}, 9}, std::string("BC\0code", 7)};
}

TEST(ProgramBinary, ReadsBackWhatWasWritten) {
  const std::string bytes = writeProgramBinary(sample());
  const auto program = readProgramBinary(bytes);
  ASSERT_TRUE(program);
  EXPECT_EQ(program->info.kernels.at(0).args.at(0).name, "picture");
  EXPECT_EQ(program->bitcode, sample().bitcode);
  EXPECT_EQ(writeProgramBinary(*program), bytes);
}

// Applications keep binaries. If this fails, add a format version and keep a reader for this one.
TEST(ProgramBinary, FormatOneNeverChanges) {
  EXPECT_EQ(toHex(hashOf(writeProgramBinary(sample()))), "5689a8fd7570b5d7c4d23f3db602aade");
}

TEST(ProgramBinary, AnyTruncationOrChangedByteIsRefused) {
  const std::string bytes = writeProgramBinary(sample());
  for (size_t index = 0; index < bytes.size(); ++index) {
    EXPECT_FALSE(readProgramBinary(bytes.substr(0, index))) << index;
    std::string damaged = bytes;
    damaged[index] ^= 2;
    EXPECT_FALSE(readProgramBinary(damaged)) << index;
  }
  EXPECT_FALSE(readProgramBinary(bytes + '\0'));
}

TEST(Hash, IsXxh3) {
  EXPECT_EQ(toHex(hashOf("")), "99aa06d3014798d86001c324468d497f");
}

}  // namespace
}  // namespace lockstep
