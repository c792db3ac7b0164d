#include "compiler/passes/widen/widen_sub_groups.hpp"

#include "builtins/lane_operations.h"
#include "compiler/analysis/sub_group_calls.hpp"
#include "compiler/passes/widen/shuffles.hpp"

namespace lockstep {

using namespace llvm;

namespace {

class SubGroupWidener {
 public:
  SubGroupWidener(CallInst& call, const Mask& mask, GangValues& values, unsigned part)
      : call_(call),
        mask_(mask),
        values_(values),
        builder_(values.builder()),
        lanes_(values.gang().lanes),
        part_(part) {}

  Value* ballot() {
    return builder_.CreateZExt(values_.asBits(builder_.CreateLogicalAnd(active(), operand(0))), call_.getType());
  }

  Value* shuffle(bool asVector) {
    Value* lanes = builder_.CreateFreeze(operand(0));
    Value* source = call_.getArgOperand(1);
    if (!asVector) {
      return builder_.CreateExtractElement(lanes, builder_.CreateAnd(values_.scalar(source, part_), lanes_ - 1));
    }
    const Shape shape = values_.shapes().shape(source);
    if ((shape.varying & values_.gang().laneBits()) != 0 || shape.knownBits < Log2_32(lanes_)) {
      return permuteLanes(builder_, lanes, operand(1));
    }
    return rearranged(lanes, [&](unsigned lane) { return shape.residue + shape.offset(part_ | lane); });
  }

  /// The order of the operations is fixed, so every variant rounds alike.
  Value* reduce(bool asVector) {
    Value* lanes = activeValues();
    for (unsigned distance = lanes_ / 2; distance != 0; distance /= 2) {
      Value* sizes = operand(kClusterSize);
      Value* inCluster = builder_.CreateICmpUGT(sizes, ConstantInt::get(sizes->getType(), distance));
      Value* partners = rearranged(lanes, [&](unsigned lane) { return lane ^ distance; });
      lanes = builder_.CreateSelect(inCluster, combine(lanes, partners), lanes);
    }
    return asVector ? lanes : builder_.CreateExtractElement(lanes, uint64_t{0});
  }

  Value* scan() {
    Value* identities = operand(kLaneIdentity);
    Value* lanes = scanLanes(builder_, activeValues(), identities, [&](Value* x, Value* y) { return combine(x, y); });
    return literalOperand(call_, kIsExclusive) != 0 ? shiftUp(builder_, lanes, identities, 1) : lanes;
  }

 private:
  Value* active() { return values_.active(mask_, part_, true); }
  Value* operand(unsigned index) { return values_.vector(call_.getArgOperand(index), part_); }

  Value* activeValues() {
    return builder_.CreateSelect(active(), builder_.CreateFreeze(operand(kLaneValue)), operand(kLaneIdentity));
  }

  Value* rearranged(Value* vector, function_ref<uint64_t(unsigned)> sourceOf) {
    SmallVector<int, 32> sources;
    for (unsigned lane = 0; lane < lanes_; ++lane) sources.push_back(static_cast<int>(sourceOf(lane) % lanes_));
    return builder_.CreateShuffleVector(vector, sources);
  }

  Value* combine(Value* x, Value* y) {
    const bool isFloat = call_.getType()->isFloatingPointTy();
    const auto choose = [&](CmpInst::Predicate predicate, Intrinsic::ID integerForm) {
      return isFloat ? builder_.CreateSelect(builder_.CreateFCmp(predicate, x, y), x, y)
                     : builder_.CreateBinaryIntrinsic(integerForm, x, y);
    };
    switch (literalOperand(call_, kLaneOperation)) {
      case kLaneAdd: return isFloat ? builder_.CreateFAdd(x, y) : builder_.CreateAdd(x, y);
      case kLaneMul: return isFloat ? builder_.CreateFMul(x, y) : builder_.CreateMul(x, y);
      case kLaneMin: return choose(CmpInst::FCMP_OLT, Intrinsic::smin);
      case kLaneMax: return choose(CmpInst::FCMP_OGT, Intrinsic::smax);
      case kLaneUnsignedMin: return builder_.CreateBinaryIntrinsic(Intrinsic::umin, x, y);
      case kLaneUnsignedMax: return builder_.CreateBinaryIntrinsic(Intrinsic::umax, x, y);
      case kLaneAnd: return builder_.CreateAnd(x, y);
      case kLaneOr: return builder_.CreateOr(x, y);
      default: return builder_.CreateXor(x, y);
    }
  }

  CallInst& call_;
  const Mask& mask_;
  GangValues& values_;
  IRBuilder<>& builder_;
  unsigned lanes_;
  unsigned part_;
};

}  // namespace

void widenSubGroupCall(CallInst& call, const Mask& mask, GangValues& values) {
  // The lanes run in lockstep, so they are together and in order already.
  if (call.getType()->isVoidTy()) return;
  values.define(call, [&](unsigned part, bool asVector) {
    SubGroupWidener widener(call, mask, values, part);
    switch (subGroupCallOf(call)) {
      case SubGroupCall::Ballot: return widener.ballot();
      case SubGroupCall::Shuffle: return widener.shuffle(asVector);
      case SubGroupCall::Reduce: return widener.reduce(asVector);
      default: return widener.scan();
    }
  });
}

}  // namespace lockstep
