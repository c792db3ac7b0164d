#include "core/platform.hpp"

namespace lockstep {

Platform& Platform::instance() {
  static Platform& platform = *new Platform;
  return platform;
}

}  // namespace lockstep
