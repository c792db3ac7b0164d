#include "check_dsp/dsp_check_test.hpp"

#include <cstdlib>

namespace lockstep::test {
namespace {

/// Before main() chooses the devices.
[[gnu::constructor]] void checkOnDsp() {
  setenv("LOCKSTEP_TEST_DEVICES", "dsp", 1);
}

}  // namespace

Kernel DspCheckTest::kernelWith(const std::string& body) const {
  return kernel(
      "#include \"dsp_edmamgr.h\"\n#line 1\n"
      "void abort(void); kernel void test(global int* in, global int* out) { local int tile[16];\n" +
      body + "\n}");
}

std::vector<Finding> DspCheckTest::findingsIn(const std::string& body) const {
  run(kernelWith(body), {.global = {1}, .local = {1}}, in_, out_);
  return takeFindings();
}

}  // namespace lockstep::test
