#pragma once

#include <gtest/gtest.h>

#include "support/environment.hpp"
#include "support/session.hpp"

namespace lockstep::test {

/// The fixture of tests that use the platform through the loader. Each test has its own context and queue.
class ClTest : public testing::Test, public Session {};

}  // namespace lockstep::test
