#include "passes/text_ir.hpp"

#include "compiler/build_error.hpp"

namespace lockstep::test {
namespace {

std::string itemWith(const std::string& attributes, const std::string& body) {
  return R"(define void @item(i32 %x, i32 %y, i32 %z, i32 %slot, i32 %slots, i64 %groupX, i64 %groupY, i64 %groupZ,
      ptr addrspace(2) %launch, ptr %arena, ptr noalias %memory, ptr noalias %savedIn, ptr noalias %savedOut,
      ptr addrspace(1) noalias %a, ptr addrspace(1) noalias %b, ptr addrspace(3) noalias %l) )" +
         attributes + R"( {
    entry:
      %n.address = getelementptr inbounds i8, ptr addrspace(2) %launch, i64 120
      %n = load i32, ptr addrspace(2) %n.address
    )" + body +
         "\nret void\n}\ndeclare void @__ls_barrier() convergent\n";
}

}  // namespace

std::string item(const std::string& body, const std::string& rest) {
  return itemWith("", body) + rest;
}

std::string itemWithSmallBuffers(const std::string& body) {
  return itemWith(R"("lockstep-small-buffers")", body);
}

std::string loop(const std::string& end, const std::string& body, const std::string& phis) {
  return "\nbr label %loop\nloop:\n%i = phi i32 [0, %entry], [%i.next, %loop]\n" + phis + "\n" + body +
         "\n%i.next = add nsw i32 %i, 1\n%more = icmp slt i32 %i.next, " + end +
         "\nbr i1 %more, label %loop, label %done\ndone:\n";
}

std::string refusal(const std::string& pass, const std::string& text, const PassSettings& settings) {
  try {
    runPass(pass, text, settings);
  } catch (const BuildError& error) {
    return error.what();
  }
  return "";
}

testing::AssertionResult leavesAlone(const std::string& pass, const std::string& text, const PassSettings& settings) {
  const std::string before = runPass("none", text, settings);
  const std::string result = runPass(pass, text, settings);
  if (result == before) return testing::AssertionSuccess();
  return testing::AssertionFailure() << pass << " made\n" << result << "\nof\n" << before;
}

size_t occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + part.size())) ++count;
  return count;
}

}  // namespace lockstep::test
