// How the sub-group primitives combine two values. The compiler includes this too.
#pragma once

enum LaneOperation {
  kLaneAdd,
  kLaneMul,
  kLaneMin,  // of signed integers, or of floating-point numbers that are not NaN
  kLaneMax,
  kLaneUnsignedMin,
  kLaneUnsignedMax,
  kLaneAnd,
  kLaneOr,
  kLaneXor,
};
