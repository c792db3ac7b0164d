#pragma once

#include "check/fixture/check_session.hpp"

namespace lockstep::test {

class DspCheckTest : public CheckTest {
 protected:
  static constexpr size_t kInts = 16;

  /// A kernel with EdmaMgr, the buffers `in` and `out`, and the local array `tile`. `body` starts at line 2.
  Kernel kernelWith(const std::string& body) const;
  /// Runs that as one work-item.
  std::vector<Finding> findingsIn(const std::string& body) const;

  Buffer<int> in_ = buffer(std::vector<int>(kInts, 7));
  Buffer<int> out_ = zeros<int>(kInts);
};

}  // namespace lockstep::test
