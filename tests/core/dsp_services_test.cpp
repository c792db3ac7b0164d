#include "protocol/dsp_services.hpp"

#include <gtest/gtest.h>

#include "devices/dsp/services.hpp"

namespace lockstep {
namespace {

TEST(DspServices, TheRuntimeHasAllThatTheCompilerMayImport) {
#define NAME_OF(service) #service,
  for (const char* name : {LOCKSTEP_DSP_SERVICES(NAME_OF)}) EXPECT_NE(findService(name), nullptr) << name;
#undef NAME_OF
  EXPECT_EQ(findService("system"), nullptr);
}

}  // namespace
}  // namespace lockstep
