#include "compiler/requests.hpp"

namespace lockstep::test {
namespace {

constexpr const char* kCaller = "int f(int); kernel void k(global int* a) { *a = f(1); }";
constexpr const char* kCallee = "int f(int n) { return n; }";

std::string compile(const std::string& source, const std::string& options = "") {
  CompileRequest request = buildRequest(source, options);
  request.link = false;
  const ProgramReply reply = answer(request);
  EXPECT_THAT(reply, buildsSilently());
  return reply.binary;
}

ProgramReply link(const std::vector<std::string>& binaries, const std::string& options = "") {
  return answer(LinkRequest{binaries, options, cpuDialect()});
}

TEST(Link, ObjectsAndLibrariesMakeAnExecutable) {
  const std::string object = compile(kCaller);
  const std::string library = link({compile(kCallee, "-cl-std=CL3.0 -g -cl-opt-disable")}, "-create-library").binary;
  const ProgramBinary executable = readProgramBinary(link({library, object}).binary).value();
  EXPECT_EQ(readProgramBinary(object).value().type, BinaryType::CompiledObject);
  EXPECT_EQ(readProgramBinary(library).value().type, BinaryType::Library);
  EXPECT_EQ(executable.type, BinaryType::Executable);
  EXPECT_EQ(executable.info.kernels.at(0).name, "k");
  EXPECT_FALSE(executable.optimize);
}

TEST(Link, OnlyALibraryMayLeaveFunctionsUndefined) {
  EXPECT_THAT(link({compile(kCaller)}, "-create-library"), buildsSilently());
  EXPECT_THAT(link({compile(kCaller)}), failsWith("undefined function 'f'"));
}

TEST(Link, SharedHeadersMayDefineInlineAndStaticFunctions) {
  const std::string header = "inline int one(void) { return 1; } static int two(void) { return 2; }\n";
  EXPECT_THAT(link({compile(header + "kernel void a(global int* p) { *p = one() + two(); }"),
                    compile(header + "kernel void b(global int* p) { *p = one() - two(); }")}),
              buildsSilently());
}

TEST(Link, ConflictsAreNamed) {
  EXPECT_THAT(link({compile(kCallee), compile(kCallee)}), failsWith("'f': symbol multiply defined"));
  EXPECT_THAT(link({compile(kCaller), compile("int f(float x) { return x; }")}),
              failsWith("'k' calls 'f' with other types"));
}

TEST(Link, RefusesExecutablesAndForeignBytes) {
  EXPECT_THAT(link({build(kCallee).binary}), failsWith("only compiled objects and libraries"));
  EXPECT_THAT(link({"\177ELF"}), failsWith("only compiled objects and libraries"));
}

}  // namespace
}  // namespace lockstep::test
