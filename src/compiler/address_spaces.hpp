#pragma once

namespace lockstep {

/// How spir64 numbers OpenCL's address spaces.
enum AddressSpace : unsigned {
  kPrivateSpace = 0,
  kGlobalSpace = 1,
  kConstantSpace = 2,
  kLocalSpace = 3,
  kGenericSpace = 4,
};

}  // namespace lockstep
