#include "compiler/targets/cpu/instruction_set.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/absorb_dot_sums.hpp"
#include "compiler/passes/lower_halves.hpp"
#include "compiler/passes/widen/shuffles.hpp"
#include "compiler/targets/target_constants.hpp"

namespace lockstep {

using namespace llvm;

namespace {

struct EstimateInstruction {
  unsigned lanes;
  Intrinsic::ID reciprocal;
  Intrinsic::ID rsqrt;
};

constexpr EstimateInstruction kSseEstimates{4, Intrinsic::x86_sse_rcp_ps, Intrinsic::x86_sse_rsqrt_ps};
constexpr EstimateInstruction kAvxEstimates{8, Intrinsic::x86_avx_rcp_ps_256, Intrinsic::x86_avx_rsqrt_ps_256};
constexpr EstimateInstruction kAvx512Estimates{16, Intrinsic::x86_avx512_rcp14_ps_512,
                                               Intrinsic::x86_avx512_rsqrt14_ps_512};

/// Applies an instruction of a fixed width to operands of any, scalars included.
Value* inPiecesOf(unsigned lanes, CallInst& call, function_ref<Value*(IRBuilder<>&, Vectors)> apply) {
  IRBuilder<> builder(&call);
  const auto* type = dyn_cast<FixedVectorType>(call.getType());
  SmallVector<Vectors, 4> operandsOfPiece;
  for (Value* operand : call.args()) {
    const Vectors pieces = regroup(builder, {type == nullptr ? builder.CreateVectorSplat(1, operand) : operand}, lanes);
    operandsOfPiece.resize(pieces.size());
    for (auto [operands, piece] : zip(operandsOfPiece, pieces)) operands.push_back(piece);
  }
  Vectors results;
  for (Vectors& operands : operandsOfPiece) results.push_back(apply(builder, std::move(operands)));
  if (type == nullptr) return builder.CreateExtractElement(results.front(), uint64_t{0});
  return regroup(builder, std::move(results), type->getNumElements()).front();
}

Value* estimate(const EstimateInstruction& instruction, bool rsqrt, CallInst& call) {
  return inPiecesOf(instruction.lanes, call, [&](IRBuilder<>& builder, Vectors operands) {
    Type* type = operands.front()->getType();
    if (instruction.lanes == kAvx512Estimates.lanes)
      operands.append({Constant::getNullValue(type), builder.getInt16(-1)});
    return builder.CreateIntrinsic(type, rsqrt ? instruction.rsqrt : instruction.reciprocal, operands);
  });
}

Value* scale(CallInst& call) {
  constexpr unsigned kCurrentRounding = 4;
  const bool isDouble = call.getType()->getScalarType()->isDoubleTy();
  const unsigned lanes = isDouble ? 8 : 16;
  return inPiecesOf(lanes, call, [&](IRBuilder<>& builder, Vectors operands) {
    Type* type = operands.front()->getType();
    operands.append(
        {Constant::getNullValue(type), builder.getInt(APInt::getAllOnes(lanes)), builder.getInt32(kCurrentRounding)});
    return builder.CreateIntrinsic(
        type, isDouble ? Intrinsic::x86_avx512_mask_scalef_pd_512 : Intrinsic::x86_avx512_mask_scalef_ps_512, operands);
  });
}

/// Of the floats on either side of the exact result, the odd one rounds to the right half.
Value* fuseHalves(CallInst& call) {
  constexpr unsigned kLanes = 16;
  constexpr unsigned kDownward = 9;
  constexpr unsigned kUpward = 10;
  return inPiecesOf(kLanes, call, [&](IRBuilder<>& builder, Vectors terms) {
    Type* halves = terms.front()->getType();
    for (Value*& term : terms) term = builder.CreateFPExt(term, halves->getWithNewType(builder.getFloatTy()));
    const auto rounded = [&](unsigned direction) {
      return builder.CreateIntrinsic(Intrinsic::x86_avx512_vfmadd_ps_512,
                                     {terms[0], terms[1], terms[2], builder.getInt32(direction)});
    };
    Value* below = rounded(kDownward);
    Value* bits = builder.CreateBitCast(below, halves->getWithNewType(builder.getInt32Ty()));
    Value* isOdd = builder.CreateIsNotNull(builder.CreateAnd(bits, 1));
    return builder.CreateFPTrunc(builder.CreateSelect(isOdd, below, rounded(kUpward)), halves);
  });
}

/// Which operands of a dot primitive have signed bytes.
std::array<bool, 2> signsOfDot(StringRef primitive) {
  return {primitive == kSignedDotPrimitive, primitive != kUnsignedDotPrimitive};
}

/// Byte `index` of each element, widened to fill it.
Value* byteOf(IRBuilder<>& builder, Value* elements, unsigned index, bool isSigned) {
  const unsigned below = elements->getType()->getScalarSizeInBits() - 8;
  Value* atTop = builder.CreateShl(elements, below - 8 * index);
  return isSigned ? builder.CreateAShr(atTop, below) : builder.CreateLShr(atTop, below);
}

Value* dotByBytes(IRBuilder<>& builder, std::array<bool, 2> signs, CallInst& call) {
  Value* sum = call.getArgOperand(2);
  for (unsigned index = 0; index < 4; ++index) {
    Value* left = byteOf(builder, call.getArgOperand(0), index, signs[0]);
    sum = builder.CreateAdd(sum, builder.CreateMul(left, byteOf(builder, call.getArgOperand(1), index, signs[1])));
  }
  return sum;
}

/// The even bytes and the odd ones each take one multiplication of 16-bit pairs. That of byte pairs would saturate.
Value* dotByPairs(unsigned lanes, std::array<bool, 2> signs, CallInst& call) {
  const Intrinsic::ID id = lanes == 16  ? Intrinsic::x86_avx512_pmaddw_d_512
                           : lanes == 8 ? Intrinsic::x86_avx2_pmadd_wd
                                        : Intrinsic::x86_sse2_pmadd_wd;
  return inPiecesOf(lanes, call, [&](IRBuilder<>& builder, Vectors operands) {
    Type* shorts = FixedVectorType::get(builder.getInt16Ty(), 2 * lanes);
    const auto products = [&](unsigned index) {
      Value* left = byteOf(builder, builder.CreateBitCast(operands[0], shorts), index, signs[0]);
      Value* right = byteOf(builder, builder.CreateBitCast(operands[1], shorts), index, signs[1]);
      return builder.CreateIntrinsic(id, {left, right});
    };
    Value* even = products(0);
    return builder.CreateAdd(operands[2], builder.CreateAdd(even, products(1)));
  });
}

/// VNNI also adds with saturation. If such an addition is the call's one use, the call takes over its other term.
bool absorbSaturatingSum(CallInst& call) {
  using namespace PatternMatch;
  Value* term = nullptr;
  if (!call.hasOneUse() || !match(call.getArgOperand(2), m_Zero())) return false;
  auto* sum = cast<Instruction>(call.user_back());
  if (sum->getParent() != call.getParent() ||
      !match(sum, m_c_Intrinsic<Intrinsic::sadd_sat>(m_Specific(&call), m_Value(term)))) {
    return false;
  }
  call.moveBefore(sum->getIterator());
  call.setArgOperand(2, term);
  sum->replaceAllUsesWith(&call);
  sum->eraseFromParent();
  return true;
}

/// VNNI multiplies unsigned bytes by signed ones. Flipping the top bits of one operand moves it into the other range,
/// and a second product, which depends only on the other operand, takes the difference back.
Value* dotByVnni(unsigned lanes, std::array<bool, 2> signs, CallInst& call) {
  constexpr std::array kWrapping = {Intrinsic::x86_avx512_vpdpbusd_128, Intrinsic::x86_avx512_vpdpbusd_256,
                                    Intrinsic::x86_avx512_vpdpbusd_512};
  constexpr std::array kSaturating = {Intrinsic::x86_avx512_vpdpbusds_128, Intrinsic::x86_avx512_vpdpbusds_256,
                                      Intrinsic::x86_avx512_vpdpbusds_512};
  const bool saturates = signs[0] != signs[1] && absorbSaturatingSum(call);
  const Intrinsic::ID id = (saturates ? kSaturating : kWrapping)[lanes / 8];
  const unsigned shared = call.getArgOperand(1)->getNumUses() > call.getArgOperand(0)->getNumUses() ? 1 : 0;
  return inPiecesOf(lanes, call, [&](IRBuilder<>& builder, Vectors operands) -> Value* {
    Type* bytes = FixedVectorType::get(builder.getInt8Ty(), 4 * lanes);
    const auto dot = [&](Value* sum, Value* left, Value* right) {
      return builder.CreateIntrinsic(id,
                                     {sum, builder.CreateBitCast(left, bytes), builder.CreateBitCast(right, bytes)});
    };
    if (signs[0] != signs[1]) return dot(operands[2], operands[0], operands[1]);
    const auto withShared = [&](Value* sum, Value* other) {
      return signs[0] ? dot(sum, other, operands[shared]) : dot(sum, operands[shared], other);
    };
    Constant* topBits = ConstantInt::get(operands[2]->getType(), 0x80808080);
    Value* moved = withShared(operands[2], builder.CreateXor(operands[1 - shared], topBits));
    return builder.CreateSub(moved, withShared(Constant::getNullValue(topBits->getType()), topBits));
  });
}

Value* exactEstimate(IRBuilder<>& builder, bool rsqrt, Value* operand) {
  if (rsqrt) operand = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, operand);
  return builder.CreateFDiv(ConstantFP::get(operand->getType(), 1), operand);
}

Value* permuteByElements(IRBuilder<>& builder, Value* vector, Value* indices) {
  const unsigned lanes = cast<FixedVectorType>(vector->getType())->getNumElements();
  indices = builder.CreateAnd(indices, lanes - 1);
  Value* result = PoisonValue::get(vector->getType());
  for (unsigned lane = 0; lane < lanes; ++lane) {
    result = builder.CreateInsertElement(
        result, builder.CreateExtractElement(vector, builder.CreateExtractElement(indices, lane)), lane);
  }
  return result;
}

/// `sources` are registers of 8 or 16 lanes, laid end to end.
Value* pickFromRegisters(IRBuilder<>& builder, ArrayRef<Value*> sources, Value* indices) {
  Type* type = indices->getType();
  const unsigned lanes = cast<FixedVectorType>(type)->getNumElements();
  if (sources.size() == 1) {
    const Intrinsic::ID id = lanes == 8 ? Intrinsic::x86_avx2_permd : Intrinsic::x86_avx512_permvar_si_512;
    return builder.CreateIntrinsic(type, id, {sources[0], indices});
  }
  if (sources.size() == 2 && lanes == 16) {
    return builder.CreateIntrinsic(type, Intrinsic::x86_avx512_vpermi2var_d_512, {sources[0], indices, sources[1]});
  }
  const size_t half = sources.size() / 2;
  Value* low = pickFromRegisters(builder, sources.take_front(half), indices);
  Value* high = pickFromRegisters(builder, sources.drop_front(half), indices);
  return builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(indices, half * lanes)), low, high);
}

Value* permuteByRegisters(IRBuilder<>& builder, Value* vector, Value* indices, unsigned registerLanes) {
  const Vectors sources = regroup(builder, {vector}, registerLanes);
  Vectors pieces = regroup(builder, {indices}, registerLanes);
  for (Value*& piece : pieces) piece = pickFromRegisters(builder, sources, piece);
  return regroup(builder, std::move(pieces), sources.size() * registerLanes).front();
}

/// Gives the user a copy of its AVX-512 mask that LLVM cannot see through.
void hideMask(Use& use) {
  constexpr unsigned kNarrowestMaskRegister = 8;
  constexpr unsigned kWidestMaskRegister = 64;
  IRBuilder<> builder(cast<Instruction>(use.getUser()));
  const unsigned lanes = cast<FixedVectorType>(use->getType())->getNumElements();
  const unsigned padded = std::max(std::bit_ceil(lanes), kNarrowestMaskRegister);
  Vectors masks = regroup(builder, {sliceVector(builder, use, 0, padded)}, std::min(padded, kWidestMaskRegister));
  for (Value*& mask : masks) {
    auto* copy = InlineAsm::get(FunctionType::get(mask->getType(), {mask->getType()}, false), "", "=^Yk,0", false);
    CallInst* call = builder.CreateCall(copy, mask);
    call->setDoesNotAccessMemory();
    mask = call;
  }
  use.set(sliceVector(builder, regroup(builder, std::move(masks), padded).front(), 0, lanes));
}

}  // namespace

InstructionSet::InstructionSet(const TargetMachine& machine) {
  if (!machine.getTargetTriple().isX86()) {
    vectors_.registerCount = 32;
    return;
  }
  const MCSubtargetInfo& features = *machine.getMCSubtargetInfo();
  hasFma_ = features.checkFeatures("+fma");
  convertsHalf_ = features.checkFeatures("+f16c");
  computesHalf_ = features.checkFeatures("+avx512fp16");
  level_ = Level::Sse;
  hasVnni_ = features.checkFeatures("+avx512vnni,+avx512vl") || features.checkFeatures("+avxvnni");
  if (features.checkFeatures("+avx512f,+avx512vl,+avx512bw,+avx512dq")) {
    level_ = Level::Avx512;
    hasVnni_ = features.checkFeatures("+avx512vnni");
    vectors_ = {
        .registerBytes = 64, .registerCount = 32, .smallestMaskedElement = 1, .hasGathers = true, .hasPermutes = true};
  } else if (features.checkFeatures("+avx2")) {
    level_ = Level::Avx2;
    vectors_ = {.registerBytes = 32, .smallestMaskedElement = 4, .hasPermutes = true};
  }
}

void InstructionSet::foldConstants(Function& function, unsigned subGroupSize) const {
  const unsigned estimateBits = level_ == Level::Portable ? 22 : level_ == Level::Avx512 ? 14 : 11;
  foldTargetConstants(function, {.hasFma = hasFma_,
                                 .hasScale = level_ == Level::Avx512,
                                 .computesHalf = computesHalf_,
                                 .ordersCheaply = true,
                                 .estimateBits = estimateBits,
                                 .subGroupWidth = subGroupSize});
}

Value* InstructionSet::lowerDot(StringRef primitive, CallInst& call) const {
  constexpr unsigned kFewestLanes = 4;
  IRBuilder<> builder(&call);
  if (level_ == Level::Portable) return dotByBytes(builder, signsOfDot(primitive), call);
  const auto* type = dyn_cast<FixedVectorType>(call.getType());
  const unsigned lanes = std::clamp(type == nullptr ? 1 : type->getNumElements(), kFewestLanes, vectors_.lanes());
  return (hasVnni_ ? dotByVnni : dotByPairs)(lanes, signsOfDot(primitive), call);
}

void InstructionSet::lowerVectorPrimitives(Module& module) const {
  for (Function& function : module) absorbDotSums(function);
  const EstimateInstruction& estimates = level_ == Level::Avx512 ? kAvx512Estimates
                                         : level_ == Level::Avx2 ? kAvxEstimates
                                                                 : kSseEstimates;
  const auto lower = [&](StringRef name, CallInst& call) -> Value* {
    IRBuilder<> builder(&call);
    Value* operand = call.getArgOperand(0);
    if (isDotPrimitive(name)) return lowerDot(name, call);
    if (name == kScaleFloatPrimitive || name == kScaleDoublePrimitive) return scale(call);
    if (name != kPermutePrimitive) {
      const bool rsqrt = name == kRsqrtPrimitive;
      return level_ == Level::Portable ? exactEstimate(builder, rsqrt, operand) : estimate(estimates, rsqrt, call);
    }
    const unsigned lanes = cast<FixedVectorType>(call.getType())->getNumElements();
    if (!vectors_.hasPermutes || lanes < 8) return permuteByElements(builder, operand, call.getArgOperand(1));
    return permuteByRegisters(builder, operand, call.getArgOperand(1), std::min(lanes, vectors_.lanes()));
  };
  for (Function& primitive : module) {
    const StringRef name = primitive.getName().split('.').first;
    if (!isVectorPrimitive(name)) continue;
    for (User* user : make_early_inc_range(primitive.users())) {
      user->replaceAllUsesWith(lower(name, *cast<CallInst>(user)));
      cast<CallInst>(user)->eraseFromParent();
    }
  }
}

void InstructionSet::supplyHalfArithmetic(Function& function) const {
  if (computesHalf_) return;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (level_ != Level::Avx512 || call == nullptr || call->getIntrinsicID() != Intrinsic::fma) continue;
    if (!call->getType()->getScalarType()->isHalfTy()) continue;
    call->replaceAllUsesWith(fuseHalves(*call));
    call->eraseFromParent();
  }
  lowerHalves(function, convertsHalf_);
}

void InstructionSet::avoidBackEndFaults(Function& function) const {
  // Under relaxed math the back end would divide by a refined estimate, which is off by more than the standard allows.
  function.addFnAttr("reciprocal-estimates", "none");

  if (level_ != Level::Avx512) return;
  for (Instruction& instruction : instructions(function)) {
    auto* access = dyn_cast<IntrinsicInst>(&instruction);
    if (access == nullptr) continue;
    // LLVM 22 folds a masked load into any instruction with the same mask, even a shuffle, which reads all lanes and
    // faults on the inactive ones.
    if (access->getIntrinsicID() == Intrinsic::masked_load) hideMask(access->getArgOperandUse(1));
    // It turns a store with one known active lane into a scalar one, and forgets a truncation that it has folded in.
    if (access->getIntrinsicID() == Intrinsic::masked_store && isa<Constant>(access->getArgOperand(2)) &&
        access->getArgOperand(0)->getType()->isIntOrIntVectorTy()) {
      hideMask(access->getArgOperandUse(2));
    }
  }
}

}  // namespace lockstep
