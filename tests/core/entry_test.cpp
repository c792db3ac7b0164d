// The errors that any entry point may give, and that no argument can provoke.
#include "api/entry.hpp"

#include <gtest/gtest.h>

#include <new>
#include <system_error>

#include "core/context.hpp"

namespace lockstep {
namespace {

TEST(EntryPoint, ExceptionsBecomeCodes) {
  EXPECT_EQ(api::call(nullptr, [] { throw std::bad_alloc(); }), CL_OUT_OF_HOST_MEMORY);
  EXPECT_EQ(api::call(nullptr, [] { throw std::system_error(EMFILE, std::generic_category()); }), CL_OUT_OF_RESOURCES);
  cl_int status = CL_SUCCESS;
  EXPECT_EQ(api::create(nullptr, &status, []() -> Ref<Context> { throw std::bad_alloc(); }), nullptr);
  EXPECT_EQ(status, CL_OUT_OF_HOST_MEMORY);
}

TEST(EntryPoint, NullAndForeignHandlesAreRefused) {
  std::array<const void*, 4> otherPlatformsObject = {&otherPlatformsObject};
  EXPECT_EQ(clRetainContext(nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(clRetainContext(reinterpret_cast<cl_context>(&otherPlatformsObject)), CL_INVALID_CONTEXT);
}

}  // namespace
}  // namespace lockstep
