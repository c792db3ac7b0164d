// Programs in C++ for OpenCL.
#include "api/api_test.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Cxx : public ClTest, public testing::WithParamInterface<const char*> {
 protected:
  static std::string standard() { return std::string("-cl-std=") + GetParam(); }

  std::vector<int> resultsOf(const std::string& source, size_t count) {
    const auto out = zeros<int>(count);
    run(buildKernel(source, standard()), {.global = {1}}, out);
    return read(out);
  }

  std::string refusalOf(const std::string& source) {
    const Program program = createProgram(source);
    EXPECT_EQ(clBuildProgram(program, 0, nullptr, standard().c_str(), nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
    return buildLog(program);
  }

  Program compile(const std::string& source) {
    Program program = createProgram(source);
    check(clCompileProgram(program, 0, nullptr, standard().c_str(), 0, nullptr, nullptr, nullptr, nullptr),
          "compiling");
    return program;
  }
};

constexpr const char* kNoisy = R"(
  struct Noisy {
    Noisy(int id) : id(id) { printf("+%d", id); }
    ~Noisy() { printf("-%d", id); }
    int id;
  };
  template <int N> struct Shared { static inline Noisy object{N}; };
)";

TEST_P(Cxx, HasTemplatesClassesReferencesAndLambdas) {
  const Program program = buildProgram(R"(
    template <class T> struct Sum { T value = 0; Sum& operator+=(const T& x) { value += x; return *this; } };
    struct Scaled : Sum<int> { int times(int factor) const { return value * factor; } };
    template <class F> void repeat(int count, F&& body) { for (int i = 0; i < count; i++) body(i); }
    namespace work {
    kernel void triangle(global int* out, global const int& factor) {
      local int tile[64];
      const int self = get_local_id(0);
      tile[self] = self;
      barrier(CLK_LOCAL_MEM_FENCE);
      Scaled sum;
      repeat(self + 1, [&](int i) { sum += tile[i]; });
      out[self] = sum.times(factor);
    }
    })",
                                       standard());
  EXPECT_EQ(infoText(clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES), "triangle");
  const auto out = zeros<int>(64);
  run(createKernel(program, "triangle"), {.global = {64}, .local = {64}}, out, buffer<int>({2}));
  const std::vector<int> results = read(out);
  for (int i = 0; i < 64; ++i) EXPECT_EQ(results[i], i * (i + 1));
}

TEST_P(Cxx, OverloadsDoNotHideTheBuiltIns) {
  EXPECT_THAT(resultsOf(R"(
    struct Point { float2 at; };
    float dot(Point a, Point b) { return dot(a.at, b.at); }
    template <class T> T max(T a, T b, T c) { return max(a, max(b, c)); }
    kernel void test(global int* out) {
      out[0] = dot(Point{(float2)(1, 2)}, Point{(float2)(3, 4)});
      out[1] = max(1, 9, 5);
    })",
                        2),
              ElementsAre(11, 9));
}

TEST_P(Cxx, LambdasCaptureImages) {
  const Kernel kernel = buildKernel(R"(
    template <class F> int call(F f) { return f(); }
    kernel void test(global int* out, read_only image2d_t image) {
      out[0] = call([=] { return get_image_width(image); });
      out[1] = call([&] { return get_image_height(image); });
    })",
                                    standard());
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 5, .image_height = 3};
  const auto out = zeros<int>(2);
  run(kernel, {.global = {1}}, out, created<Memory>(clCreateImage, context(), 0, &format, &shape, nullptr));
  EXPECT_THAT(read(out), ElementsAre(5, 3));
}

TEST_P(Cxx, ConstructorsRunOnceAndAfterConstantInitializers) {
  const Kernel kernel = buildKernel(R"(
    int next = 10;
    struct Ticket { Ticket() : number(next++) {} int number; };
    Ticket first, others[2];
    kernel void test(global int* out) { vstore3((int3)(first.number++, others[1].number, next), 0, out); })",
                                    standard());
  const auto out = zeros<int>(3);
  run(kernel, {.global = {1}}, out);
  run(kernel, {.global = {1}}, out);
  EXPECT_THAT(read(out), ElementsAre(11, 12, 13));
}

TEST_P(Cxx, DestructorsRunInReverseWhenTheProgramGoes) {
  const std::array<Program, 2> objects{compile(std::string(kNoisy) + R"(
        static Noisy own(2), pair[2] = {3, 4};
        int shared() { return Shared<1>::object.id + own.id; })"),
                                       compile(std::string(kNoisy) + R"(
        static Noisy own(5);
        const Noisy& temporary = Noisy(6);
        int shared();
        kernel void test() { printf(" %d ", shared() + Shared<1>::object.id + own.id); })")};
  const std::array<cl_program, 2> handles{objects[0], objects[1]};
  testing::internal::CaptureStdout();
  auto program = created<Program>(clLinkProgram, context(), 0, nullptr, "", 2, handles.data(), nullptr, nullptr);
  run(createKernel(program, "test"), {.global = {1}});
  program = {};
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "+1+2+3+4+5+6 9 -6-5-4-3-2-1");
}

TEST_P(Cxx, SaysWhatItForbids) {
  EXPECT_THAT(refusalOf("struct A { virtual void f(); };"), HasSubstr("virtual functions are not supported"));
  EXPECT_THAT(refusalOf("void f() { throw 1; }"), HasSubstr("'throw'"));
  EXPECT_THAT(refusalOf("int* f() { return new int; }"), HasSubstr("new"));
  EXPECT_THAT(refusalOf("template <class T> kernel void k(global T* p) {}"), HasSubstr("template"));
  EXPECT_THAT(refusalOf("int f(int n) { return n ? f(n - 1) : 0; } kernel void k(global int* p) { *p = f(*p); }"),
              HasSubstr("'f(int)' is recursive"));
  EXPECT_THAT(
      refusalOf("int f(int n) { static int once = n; return once; } kernel void k(global int* p) { *p = f(*p); }"),
      HasSubstr("static variable 'f(int)::once'"));
}

INSTANTIATE_TEST_SUITE_P(Versions, Cxx, testing::Values("CLC++", "CLC++2021"));

}  // namespace
}  // namespace lockstep::test
