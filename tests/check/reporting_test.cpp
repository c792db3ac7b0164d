#include "check/fixture/check_session.hpp"

namespace lockstep::test {
namespace {

using namespace testing;

using Reporting = CheckTest;

TEST_F(Reporting, NamesTheLowestWorkItemAndCountsAcrossLaunches) {
  const Kernel fill = kernel("kernel void fill(global int* a) {\n  a[get_global_id(0)] = 1;\n}");
  const auto a = zeros<int>(1000);
  run(fill, {.global = {1 << 16}, .local = {64}}, a);
  run(fill, {.global = {10}, .offset = {995}}, a);
  const std::vector<Finding> findings = takeFindings();
  ASSERT_THAT(findings, ElementsAre(says("work-item (1000, 0, 0) of group (15, 0, 0)")));
  EXPECT_EQ(findings[0].count, (1 << 16) - 1000 + 5);
}

TEST_F(Reporting, VariantsAndBuildsShareASite) {
  const std::string source = "kernel void shared_site(global int* a) { a[get_global_id(0)] = 1; }";
  const auto a = zeros<int>(7);
  for (const char* options : {"-lockstep-codegen=tier=quick", "-lockstep-codegen=tier=tuned", "-DOTHER"}) {
    run(buildKernel(source, options), {.global = {8}}, a);
  }
  EXPECT_THAT(takeFindings(), ElementsAre(Field(&Finding::count, 3)));
}

TEST_F(Reporting, EachCallOfAHelperIsASite) {
  EXPECT_THAT(
      findingsOf("void put(global int* p) { *p = 1; }\nkernel void k(global int* a) {\nput(a + 1);\nput(a + 2); }",
                 {.global = {1}}, zeros<int>(1)),
      ElementsAre(says(":3:1: note: 'put' is called here"), says(":4:1: note: 'put' is called here")));
}

TEST_F(Reporting, TheCaretIsRightWithABomAndAnyLineEnd) {
  const auto a = zeros<int>(1);
  run(buildKernel("\xEF\xBB\xBFkernel void bom(global int* a) { a[1] = 1; }\r\n"), {.global = {1}}, a);
  EXPECT_THAT(takeFindings(), ElementsAre(says("    1 | kernel void bom(global int* a) { a[1] = 1; }\n      | " +
                                               std::string(38, ' ') + "^\n")));
  for (const std::string end : {"\r\n", "\r"}) {
    EXPECT_THAT(findingsOf("kernel void k(global int* a) {" + end + "a[1] = 1;" + end + "}", {.global = {1}}, a),
                ElementsAre(says("    2 | a[1] = 1;\n      |      ^\n")));
  }
}

TEST_F(Reporting, AnSvmArgumentHasTheBoundsAndFlagsOfItsAllocation) {
  const Kernel store = kernel("kernel void store(global int* p, int i) { p[i] = 1; }");
  const auto storeAt = [&](int* pointer, int index) {
    clSetKernelArgSVMPointer(store, 0, pointer);
    setArgument(store, 1, index);
    enqueue(store, {.global = {1}});
    clFinish(queue());
    return takeFindings();
  };
  auto* ints = static_cast<int*>(clSVMAlloc(context(), CL_MEM_READ_WRITE, 16, 0));
  auto* fixed = static_cast<int*>(clSVMAlloc(context(), CL_MEM_READ_ONLY, 16, 0));
  EXPECT_THAT(storeAt(ints + 2, -2), IsEmpty());
  EXPECT_THAT(storeAt(ints + 4, -1), IsEmpty());
  EXPECT_THAT(storeAt(ints + 2, 2), ElementsAre(says("at offset 16 of argument 'p' (16 bytes")));
  EXPECT_THAT(storeAt(fixed, 0), ElementsAre(isFault("read-only", 1)));
  clSVMFree(context(), fixed);
  clSVMFree(context(), ints);
  EXPECT_THAT(storeAt(ints, 0), ElementsAre(AnyOf(isFault("invalid-pointer", 1), isFault("out-of-bounds", 1))));
}

TEST_F(Reporting, ReplacingAComponentDoesNotReadAWriteOnlyBuffer) {
  const Memory pairs(clCreateBuffer(context(), CL_MEM_WRITE_ONLY, sizeof(cl_int2), nullptr, nullptr));
  EXPECT_THAT(findingsOf("kernel void k(global int2* p) { p->x = 1; p->y = 2; }", {{1}}, pairs), IsEmpty());
  EXPECT_THAT(findingsOf("kernel void k(global int2* p) { p->x = p->y; }", {{1}}, pairs),
              ElementsAre(isFault("write-only", 1)));
}

}  // namespace
}  // namespace lockstep::test
