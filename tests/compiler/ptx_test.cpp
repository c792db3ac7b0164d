// What the compiler makes for GPUs. None is needed.
#include <filesystem>
#include <fstream>

#include "compiler/codegen/build_variant.hpp"
#include "compiler/codegen/program_listing.hpp"
#include "compiler/requests.hpp"
#include "support/spirv.hpp"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string buildForGpu(const std::string& source, const std::string& options = "") {
  CompileRequest request = buildRequest(source, "-cl-std=CL3.0 " + options);
  request.dialect = gpuDialect(227U << 10);
  ProgramReply reply = answer(request);
  if (reply.binary.empty()) throw std::runtime_error(reply.log);
  return std::move(reply.binary);
}

std::string kernelWith(const std::string& body) {
  return "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
         "kernel void k(global float* f, global double* d, global int* n, global long* w, local int* l, global half* "
         "h) {"
         "size_t i = get_global_id(0);" +
         body + "}";
}

GpuVariantReply variantOf(const std::string& body, const std::string& options = "", const GpuTarget& gpu = {"sm_90"}) {
  return answer(GpuVariantRequest{.binary = buildForGpu(kernelWith(body), options), .kernel = "k", .gpu = gpu});
}

std::string ptxOf(const std::string& body, const std::string& options = "") {
  const GpuVariantReply reply = variantOf(body, options);
  EXPECT_EQ(reply.log, "");
  return reply.ptx;
}

TEST(PtxTarget, KeepsWithinWhatLlvmAndTheDriverKnow) {
  EXPECT_THAT(variantOf("", "", {"sm_90", 84}).ptx, AllOf(HasSubstr(".version 8.4"), HasSubstr(".target sm_90")));
  EXPECT_THAT(variantOf("", "", {"sm_95", 79}).ptx, AllOf(HasSubstr(".version 7.8"), HasSubstr(".target sm_90")));
  EXPECT_THAT(variantOf("", "", {"sm_990", 990}).ptx, HasSubstr(".target sm_12"));
  EXPECT_THAT(variantOf("", "", {"sm_20"}).log, HasSubstr("'sm_20' is not a GPU architecture"));
}

TEST(Ptx, IntegerReductionsAreOneInstructionWhereThereIsOne) {
  const std::string body = "n[i] = sub_group_reduce_max((ushort)n[i]);";
  EXPECT_THAT(ptxOf(body), AllOf(HasSubstr("redux.sync.max.u32"), Not(HasSubstr("shfl"))));
  EXPECT_THAT(variantOf(body, "", {"sm_75"}).ptx, AllOf(HasSubstr("shfl.sync"), Not(HasSubstr("redux"))));
}

TEST(Ptx, DivisionAndSqrtAreApproximateUnlessAskedOtherwise) {
  const std::string body = "f[i] = sqrt(f[i]) / f[i + 1];";
  EXPECT_THAT(ptxOf(body), AllOf(HasSubstr("div.full.f32"), HasSubstr("sqrt.approx.f32")));
  EXPECT_THAT(ptxOf(body, "-cl-fp32-correctly-rounded-divide-sqrt"),
              AllOf(HasSubstr("div.rn.f32"), HasSubstr("sqrt.rn.f32")));
}

TEST(Ptx, OnlyOneExpressionIsFused) {
  EXPECT_THAT(ptxOf("f[i] = f[i] * f[1] + f[2];"), HasSubstr("fma.rn.f32"));
  EXPECT_THAT(ptxOf("float p = f[i] * f[1]; f[i] = p + f[2];"), AllOf(HasSubstr("mul.rn.f32"), Not(HasSubstr("fma"))));
}

TEST(Ptx, HalvesUseTheirOwnInstructions) {
  EXPECT_THAT(ptxOf("h[i] = (h[i] * h[1] + h[2]) * h[3];"),
              AllOf(HasSubstr("fma.rn.f16"), HasSubstr("mul.rn.f16"), Not(HasSubstr("cvt.f32.f16"))));
}

TEST(Ptx, SineIsTheHardwaresOnlyIfAccuracyIsWaived) {
  EXPECT_THAT(ptxOf("f[i] = sin(f[i]);"), Not(HasSubstr("sin.approx")));
  EXPECT_THAT(ptxOf("f[i] = native_sin(f[i]);"), HasSubstr("sin.approx"));
  EXPECT_THAT(ptxOf("f[i] = sin(f[i]);", "-cl-fast-relaxed-math"), HasSubstr("sin.approx"));
}

TEST(Ptx, OnlyOrderedAtomicsHaveFences) {
  EXPECT_THAT(ptxOf("atomic_inc(n); atomic_cmpxchg(n + i, 0, 1); barrier(CLK_LOCAL_MEM_FENCE);"),
              Not(HasSubstr("fence")));
  EXPECT_THAT(ptxOf("atomic_fetch_add((global atomic_int*)n, 1);"), HasSubstr("fence.sc.gpu"));
  EXPECT_THAT(ptxOf("mem_fence(CLK_LOCAL_MEM_FENCE);"), HasSubstr("fence.acq_rel.cta"));
  EXPECT_THAT(ptxOf("mem_fence(CLK_GLOBAL_MEM_FENCE);"), HasSubstr("fence.acq_rel.gpu"));
}

TEST(Ptx, TheRegisterLimitIsPassedOnIfABlockStillFits) {
  EXPECT_THAT(ptxOf("", "-cl-nv-maxrregcount=32 -cl-nv-verbose"), HasSubstr(".maxnreg 32"));
  EXPECT_THAT(ptxOf("", "-cl-nv-maxrregcount=1000"), Not(HasSubstr(".maxnreg")));
}

constexpr const char* kInlinePtx =
    R"(asm("{ .reg .u32 t; mov.u32 t, %%laneid; add.u32 %0, t, %1; }" : "=r"(n[i]) : "r"(n[i]));
  asm volatile("membar.gl;" ::: "memory");)";

TEST(InlinePtx, IsForGpusOnly) {
  EXPECT_THAT(ptxOf(kInlinePtx), HasSubstr("{ .reg .u32 t; mov.u32 t, %laneid;"));
  EXPECT_THAT(build(kernelWith(kInlinePtx)), failsWith("'asm'"));
  EXPECT_THAT(answer(CpuVariantRequest{.binary = buildForGpu(kernelWith(kInlinePtx)), .kernel = "k"}).log,
              HasSubstr("'k' has inline assembly"));
}

class Ptxas : public testing::Test {
 protected:
  void SetUp() override {
    if (runShell(std::string(kPtxas) + " --version").status != 0) GTEST_SKIP() << "ptxas is not installed";
  }

  void expectAssembles(const std::string& source, const std::string& options = "") {
    expectBinaryAssembles(buildForGpu(source, options));
  }

  void expectBinaryAssembles(const std::string& binary) {
    const std::string ptx = listProgram(binary, GpuTarget{"sm_90"}, Listing::Assembly);
    EXPECT_THAT(ptx, Not(HasSubstr(".extern .func")));
    const std::string file = folder_.write("program.ptx", ptx);
    const CommandResult result = runShell(std::string(kPtxas) + " -O0 -arch=sm_90 -o /dev/null '" + file + "'");
    EXPECT_EQ(result.status, 0) << result.output;
  }

 private:
  static constexpr const char* kPtxas = "PATH=$PATH:/usr/local/cuda/bin ptxas";
  TemporaryFolder folder_;
};

TEST_F(Ptxas, AssemblesEveryFamilyOfBuiltins) {
  for (const char* body : {
           "n[i] = get_local_size(n[0]) + get_group_id(1) + get_global_linear_id() + get_work_dim();",
           "f[i] = exp(f[i]) + exp2(f[1]) + log(f[2]) + pow(f[3], f[4]) + tan(f[5]) + rsqrt(f[6]) + fmod(f[7], f[8]);",
           "d[i] = exp(d[i]) + lgamma(d[1]) + sin(d[2]) + rsqrt(d[3]) + atan2(d[4], d[5]) + ldexp(d[6], n[0]);",
           "f[i] = native_powr(f[i], f[1]) + native_tan(f[2]) + native_recip(f[3]);",
           "f[i] = half_log(f[4]) + half_rsqrt(f[5]);",
           "w[i] = mad_sat(w[i], w[1], w[2]) + mul_hi(w[3], w[4]) + rotate(n[0], n[1]) + clz(n[2]) + w[5] / 10ULL;",
           "f[i] = smoothstep(f[0], f[1], f[2]) + length(normalize(vload3(i, f))) + isordered(f[3], f[4]);",
           "n[i] = convert_char_sat_rte(f[i]) + convert_ulong_sat(d[i]) + convert_float_rtz(w[i]);",
           "vstore_half4_rtn(vload_half4(i, (global half*)n), i, (local half*)l);",
           "vstore_half(d[i], i, (global half*)n);",
           "h[i] = exp(h[i]) + sqrt(h[1]) / fmin(h[2], rint(h[3]));",
           "h[i] = fma(h[4], h[5], copysign(h[6], h[7])) + (half)d[i];",
           "h[i] = convert_half_rtp(w[i]) + (half)w[1] + convert_long_sat(h[1]) + work_group_reduce_add(h[2]);",
           R"(atomic_half* p = n[0] ? (atomic_half*)h : (atomic_half*)l; atomic_store(p, atomic_load(p));
              h[i] = atomic_fetch_sub(p, 1) + atomic_fetch_max(p, 2) + atomic_exchange(p, 3);)",
           "vstore8(shuffle(vload4(i, n), as_uint8(vload8(i, l))), i, n);",
           "event_t e = async_work_group_copy(l, n, 99, 0); wait_group_events(1, &e); prefetch(n, 4);",
           "n[i] = atomic_min(l, n[0]) + atomic_xchg(f, 1) + atom_cmpxchg(w, 1, 2) + atom_max(w, 3) + atomic_dec(n);",
           R"(atomic_float* p = n[0] ? (atomic_float*)f : (atomic_float*)l; float e = atomic_fetch_sub(p, 1);
              atomic_compare_exchange_weak(p, &e, atomic_fetch_max(p, 2)); atomic_store(p, atomic_load(p));
              atomic_fetch_add_explicit((atomic_double*)d, 1, n[1]); atomic_work_item_fence(n[2], n[3], n[4]);)",
           "int own = 1; int* p = n[0] ? (int*)l : n[1] ? (int*)n : &own; n[i] = !to_local(p) + !to_private(p) + *p;",
           "d[i] = work_group_scan_inclusive_add(d[i]) + work_group_reduce_min(n[i]) + work_group_broadcast(w[i], 1);",
           "d[i] = sub_group_reduce_max(d[i]) + sub_group_any(n[i]); sub_group_barrier(CLK_LOCAL_MEM_FENCE);",
           "if (n[i]) h[i] = sub_group_non_uniform_scan_exclusive_mul(h[i]) + sub_group_clustered_reduce_or(w[i], 4);",
           "while (n[i]--) if (sub_group_elect()) { n[0] = sub_group_non_uniform_reduce_min((uchar)w[i]); break; }",
           "if (n[i]) for (;;) atomic_add(n, sub_group_shuffle_xor((short)i, 1)); w[i] = sub_group_ballot(n[1]).x;",
           R"(printf("%s %v2f\n", n[i] ? "a" : "b", vload2(i, f));)",
           "w[i] = __builtin_lroundf(f[i]) + __builtin_lrint(d[i]) + __builtin_powif(f[1], n[0]);",
           "__builtin_prefetch(n);",
           "n[i] = dot(as_uchar4(n[1]), as_uchar4(n[2])) + dot_acc_sat(as_char4(n[3]), as_uchar4(n[4]), n[5]);",
           "w[i] = bit_reverse(w[0]) + bit_reverse((char)n[0]) + bitfield_extract_signed(w[1], n[1], n[2]);",
           kInlinePtx,
       }) {
    SCOPED_TRACE(body);
    expectAssembles(kernelWith(body));
  }
  expectAssembles(R"(kernel void k(read_only image2d_t in, write_only image3d_t out, sampler_t sampler) {
    write_imagef(out, (int4)get_global_id(0), read_imagef(in, sampler, (float2)get_global_id(1))); })");
}

TEST_F(Ptxas, AssemblesVariablesAndUnusualNames) {
  const std::string source = R"(
    constant int WARP_SZ[] = {1, 2, 3}, größe[] = {4, 5, 6};
    constant int* constant tables[] = {WARP_SZ, größe + 1};
    global int counter = 3;
    typedef struct { int values[40]; } Record;
    kernel void zähle(global int* n, constant Record* records, Record given) {
      Record own = records[n[0]];
      own.values[n[1]] = given.values[n[2]];
      n[3] = tables[n[4]][own.values[n[5]]] + counter++;
    }
    kernel void other(global int* n) { *n = WARP_SZ[*n]; })";
  expectAssembles(source);
  expectAssembles(source, "-cl-opt-disable -g");
  expectAssembles("#line 5 \"größe 1.cl\"\n" + source, "-g");
}

TEST(Ptx, HasOneInstructionForADotProductAndItsSum) {
  EXPECT_THAT(ptxOf("n[0] += dot_4x8packed_ss_int(n[1], n[2]);"),
              AllOf(HasSubstr("dp4a.s32.s32"), Not(HasSubstr(", 0;\n\tadd.s32"))));
}

TEST_F(Ptxas, AssemblesSpirv) {
  for (const std::string name : {"translator_O0", "translator_O2", "back_end_O0", "back_end_O2", "wide_arithmetic"}) {
    const ProgramReply reply = answer(CompileRequest{.source = spirvTestFile(name + ".spv"),
                                                     .dialect = gpuDialect(227U << 10),
                                                     .language = SourceLanguage::Spirv,
                                                     .translator = SPIRV_TRANSLATOR});
    ASSERT_EQ(reply.log, "") << name;
    expectBinaryAssembles(reply.binary);
  }
}

TEST_F(Ptxas, AssemblesCxx) {
  expectAssembles(R"(
    template <class T> struct Counter { Counter(T first) : value(first) {} ~Counter() { printf("%d", value); } T value; };
    Counter<int> counter(3);
    kernel void k(global int* n) { *n = [&] { return counter.value++; }(); })",
                  "-cl-std=CLC++2021");
}

TEST(Ptx, HasLinesOnRequestAndStaysOptimized) {
  EXPECT_THAT(ptxOf("\nf[i] = sin(f[i]);", "-g"), AllOf(HasSubstr(".loc\t1 2 "), Not(HasSubstr(", debug"))));
  EXPECT_THAT(ptxOf("\nf[i] = sin(f[i]);"), Not(HasSubstr(".loc\t")));
}

TEST_F(Ptxas, AssemblesTheBenchWorkloads) {
  size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(WORKLOADS)) {
    if (entry.path().extension() != ".cl") continue;
    SCOPED_TRACE(entry.path());
    std::ostringstream source;
    source << std::ifstream(entry.path()).rdbuf();
    expectAssembles(source.str());
    ++count;
  }
  EXPECT_GE(count, 25);
}

}  // namespace
}  // namespace lockstep::test
