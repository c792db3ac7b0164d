// These run in the quick tier, and again in the tuned one.
#include <numeric>

#include "check/fixture/check_session.hpp"

namespace lockstep::test {
namespace {

using namespace testing;

constexpr size_t kItems = 256;
constexpr size_t kGroup = 64;

/// `statement` is right if `e` is 0, and has one faulty line if it is 1.
struct Case {
  const char* name;
  const char* statement;
  const char* object;
  const char* kind = "out-of-bounds";
  uint32_t line = 10;
};

constexpr const char* kPreamble = R"(typedef struct { int a[4]; } Four; typedef struct { int a[64]; } Many;
  constant int table[4] = {1, 2, 3, 4}; global int total[4], after[4];
  int fetch(const int* p, int i) {
    return p[i];
  }
  kernel void k(global int* in, global int* out, constant int* fixed, local int* given, Four four, int e) {
    const int i = get_global_id(0), t = get_local_id(0), n = get_global_size(0);
    local int tile[64]; int own[4] = {i, 1, 2, 3}, r = 0;
    tile[t] = given[t] = i; barrier(CLK_LOCAL_MEM_FENCE);
)";

const Case kCases[] = {
    {"GlobalRead", "r = in[i + e];", "in"},
    {"GlobalWrite", "out[i + n * e] = 1;", "out"},
    {"BeforeTheStart", "r = in[i - e];", "in"},
    {"UnsignedWrap", "r = in[(uint)i - e];", "in"},
    {"FarAway", "r = in[i + ((long)e << 32)];", "in"},
    {"Unused", "int unused = in[i + e];", "in"},
    {"Gathered", "r = in[in[i] + e];", "in"},
    {"ConstantArgument", "r = fixed[i + e];", "fixed"},
    {"ConstantVariable", "r = table[i % 4 + e];", "table"},
    {"ConstantIndexOfConstant", "r = e ? table[4] : table[3];", "table"},
    {"LocalVariable", "r = tile[t + e];", "tile"},
    {"LocalArgument", "r = given[t + e];", "given"},
    {"PrivateArray", "own[i % 4 + e] = 5; r = own[1];", "own"},
    {"ConstantIndexOfPrivate", "int* p = own; if (e) p[4] = 5; r = p[3];", "own"},
    {"PrivatePointerInStruct", "struct { int* p; } s = {own}; if (e) r = s.p[4];", "own"},
    {"StructArgument", "r = four.a[i % 4 + e];", "four"},
    {"ProgramVariable", "r = total[i % 4 + e] + after[0];", "total"},
    {"InHelper", "r = fetch(in, i + e);", "in", "out-of-bounds", 4},
    {"GenericPointer", "const int* p = i % 2 ? (int*)tile : (int*)in; r = p[t + e];", "tile"},
    {"GlobalPointerInMemory", "global int* p[2] = {in, fixed[0] ? out : in}; r = p[i % 2][i + e];", "in"},
    {"LocalPointerInMemory", "local int* p[2] = {tile + 1, given}; r = p[in[0]][t % 4 + e * 999];", "tile"},
    {"PrivatePointerInMemory", "int* p[2] = {own, &r}; r = p[in[0]][i % 4 + e * 99999];", "own"},
    {"ThroughAnInteger", "r = *(global int*)((ulong)in + 4 * (i + e));", "in"},
    {"LeavesAndComesBack", "global int* p = in - 5000; r = p[5000 + i + e];", "in"},
    {"Vload", "r = vload4(0, in + min(i, n - 4) + e).x;", "in"},
    {"Vload3", "r = vload3(0, in + n - 3 + e).x;", "in"},
    {"VloadHalf", "r = vload_half(2 * i + 1 + e, (global half*)in);", "in"},
    {"VstoreHalf", "vstore_half2((float2)0, i + e * n, (global half*)out);", "out"},
    {"ThreeComponents", "int3 v = ((global int3*)in)[i / 4 + e]; r = v.z;", "in"},
    {"Atomic", "atomic_inc(in + i + e);", "in"},
    {"RetriedSwap", "global int* p = in + i + e; do r = 0; while (atomic_cmpxchg(p, r, r) > n);", "in"},
    {"AsyncCopy", "event_t v = async_work_group_copy(tile, in + n - 64 + e, 64, 0); wait_group_events(1, &v);", "in"},
    {"StructCopy", "Many m = ((global Many*)in)[i / 64 + e]; r = m.a[t];", "in"},
    {"Loop", "for (int j = 0; j < n + e; ++j) r += in[j];", "in"},
    {"FallingLoop", "for (int j = i; j >= -e; j -= 3) r += in[j];", "in"},
    {"GridStride", "for (uint j = t; j < n + e; j += 64) r += in[j];", "in"},
    {"PointerLoop", "global int* p = in + t; for (int j = 0; j < 4 + e; ++j, p += 64) r += *p;", "in"},
    {"RowWalk", "for (int j = 0; j < 64 + e; ++j) r += in[i % 4 * 64 + j];", "in"},
    {"Guarded", "if (i < n - 1 + e) r = in[i + 1];", "in"},
    {"GuardedOnBothSides", "if (i > 1 - e && i < 200) r = in[i - 2];", "in"},
    {"Clamped", "r = in[clamp(in[i] * 3 - 9, 0, n - 1 + e)];", "in"},
    {"Remainder", "r = in[(i + 7) % (n + e)];", "in"},
    {"Partner", "r = tile[t ^ (32 << e)];", "tile"},
    {"Misaligned", "r = *(global int*)((global char*)in + i / 2 * 4 + e);", "in", "misaligned"},
    {"MisalignedVector", "r = ((global int4*)(in + e))[i % 8].y;", "in", "misaligned"},
    {"Null", "global int* p = e ? 0 : in; r = p[i];", "", "invalid-pointer"},
};

class BoundsTest : public CheckTest {
 protected:
  Buffer<int> counting() const {
    std::vector<int> values(kItems);
    std::iota(values.begin(), values.end(), 0);
    return buffer(values);
  }

  Memory withFlags(cl_mem_flags flags) const {
    std::vector<int> values(kItems, 7);
    return Memory(
        clCreateBuffer(context(), flags | CL_MEM_COPY_HOST_PTR, kItems * sizeof(int), values.data(), nullptr));
  }
};

class BoundsCases : public BoundsTest, public WithParamInterface<Case> {};

TEST_P(BoundsCases, IsFoundAndItsTwinIsSilent) {
  const Case& given = GetParam();
  const Kernel checked = kernel(std::string(kPreamble) + given.statement + "\nout[i] = r; }", "-w -cl-std=CL2.0");
  const auto findingsWith = [&](int excess) {
    run(checked, {{kItems}, {kGroup}}, counting(), zeros<int>(kItems), counting(), LocalBytes{kGroup * sizeof(int)},
        cl_int4{}, excess);
    return takeFindings();
  };
  EXPECT_THAT(findingsWith(0), IsEmpty());
  const std::vector<Finding> findings = findingsWith(1);
  ASSERT_THAT(findings, ElementsAre(isFault(given.kind, given.line)));
  EXPECT_EQ(findings[0].report.object.value_or(ReportObject{}).name, given.object);
}

INSTANTIATE_TEST_SUITE_P(Each, BoundsCases, ValuesIn(kCases), [](const auto& info) { return info.param.name; });

TEST_F(BoundsTest, AFaultyAccessIsLeftOutAndCounted) {
  const Buffer<int> whole = counting();
  const cl_buffer_region region{0, 100 * sizeof(int)};
  const Memory part(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
  const Buffer<int> out = zeros<int>(kItems);
  const std::vector<Finding> findings = findingsOf(R"(kernel void k(global int* part, global int* out) {
      out[get_global_id(0)] = part[get_global_id(0)] + 1;
      part[get_global_id(0)] = -1;
    })",
                                                   {{kItems}}, part, out);
  ASSERT_THAT(findings, UnorderedElementsAre(isFault("out-of-bounds", 2), isFault("out-of-bounds", 3)));
  EXPECT_THAT(findings, Each(Field(&Finding::count, kItems - 100)));
  const std::vector<int> written = read(whole);
  const std::vector<int> loaded = read(out);
  for (int i = 0; i < std::ssize(loaded); ++i) {
    EXPECT_EQ(written[i], i < 100 ? -1 : i);
    EXPECT_EQ(loaded[i], i < 100 ? i + 1 : 1);
  }
}

TEST_F(BoundsTest, TheFlagsOfBuffersHold) {
  const Kernel copy = kernel(R"(kernel void k(global int* from, global int* to) {
      const int value = from[get_global_id(0)];
      to[get_global_id(0)] = value;
    })");
  run(copy, {{kItems}}, withFlags(CL_MEM_READ_ONLY), withFlags(CL_MEM_WRITE_ONLY));
  EXPECT_THAT(takeFindings(), IsEmpty());
  run(copy, {{kItems}}, withFlags(CL_MEM_WRITE_ONLY), withFlags(CL_MEM_READ_ONLY));
  EXPECT_THAT(takeFindings(), UnorderedElementsAre(isFault("write-only", 2), isFault("read-only", 3)));
}

TEST_F(BoundsTest, WritingComponentsIsNoRead) {
  const Buffer<int> out{withFlags(CL_MEM_WRITE_ONLY), kItems};
  EXPECT_THAT(findingsOf("kernel void k(global int4* out) { out[0].y = 1; out[0].zw = (int2)(2, 3); }", {{1}}, out),
              IsEmpty());
  const std::vector<int> written = read(out);
  EXPECT_THAT(std::vector(written.begin(), written.begin() + 4), ElementsAre(7, 1, 2, 3));
}

TEST_F(BoundsTest, SharedMemoryIsKnownFromItsMiddleAndFromMemory) {
  auto* numbers = static_cast<int*>(clSVMAlloc(context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, kItems * sizeof(int), 0));
  const Kernel fill = kernel(R"(typedef struct { global int* numbers; } Holder;
    kernel void k(global int* middle, Holder holder, int e) {
      middle[-8 - e] = 1;
      holder.numbers[255 + e] = 2;
    })",
                             "-cl-std=CL2.0");
  clSetKernelArgSVMPointer(fill, 0, numbers + 8);
  setArgument(fill, 1, numbers);
  const auto findingsWith = [&](int excess) {
    setArgument(fill, 2, excess);
    run(fill, {{1}});
    return takeFindings();
  };
  EXPECT_THAT(findingsWith(0), IsEmpty());
  EXPECT_THAT(findingsWith(1), UnorderedElementsAre(isFault("out-of-bounds", 3), isFault("out-of-bounds", 4)));
  clSVMFree(context(), numbers);
}

TEST_F(BoundsTest, ImageCoordinatesMatterWhereNoSamplerHandlesThem) {
  const auto image = [&] {
    const cl_image_format format{CL_R, CL_FLOAT};
    const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 4};
    std::vector<float> pixels(64);
    return Memory(clCreateImage(context(), CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), nullptr));
  };
  const Kernel copy = kernel(R"(constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    kernel void k(read_only image2d_t from, write_only image2d_t to) {
      const int2 at = (int2)(get_global_id(0), get_global_id(1));
      const float4 color = read_imagef(from, at) + read_imagef(from, edge, at - 9);
      write_imagef(to, at, color);
    })");
  run(copy, {{16, 4}}, image(), image());
  EXPECT_THAT(takeFindings(), IsEmpty());
  run(copy, {{16, 5}}, image(), image());
  EXPECT_THAT(takeFindings(),
              UnorderedElementsAre(isFault("image-out-of-bounds", 4), isFault("image-out-of-bounds", 5)));
}

TEST_F(BoundsTest, TheBuiltInsOwnMemoryIsLeftAlone) {
  run(kernel(R"(kernel void k(global float* out) {
      const float x = ldexp(1.0f, (int)get_global_id(0) - 100);
      float whole;
      out[get_global_id(0)] = work_group_reduce_add(sin(x) + fract(x, &whole)) + whole;
      if (x == 1) printf("");
    })",
             "-w -cl-std=CL2.0"),
      {{kItems}, {kGroup}}, zeros<float>(kItems));
  EXPECT_THAT(takeFindings(), IsEmpty());
}

}  // namespace
}  // namespace lockstep::test
