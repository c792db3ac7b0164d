#include "compiler/passes/widen/shuffles.hpp"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;

namespace {

unsigned widthOf(const Value* vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

}  // namespace

Value* sliceVector(IRBuilder<>& builder, Value* vector, unsigned first, unsigned count) {
  if (first == 0 && count == widthOf(vector)) return vector;
  const unsigned present = std::min(count, widthOf(vector) - first);
  return builder.CreateShuffleVector(vector, createSequentialMask(first, present, count - present));
}

Value* permuteLanes(IRBuilder<>& builder, Value* vector, Value* indices) {
  const unsigned bits = vector->getType()->getScalarSizeInBits();
  if (bits < 32) {
    Value* words = permuteLanes(builder, builder.CreateZExt(vector, indices->getType()), indices);
    return builder.CreateTrunc(words, vector->getType());
  }
  if (bits == 64) {
    const unsigned count = widthOf(indices);
    Value* lows = builder.CreateShl(indices, 1);
    indices = builder.CreateShuffleVector(lows, builder.CreateOr(lows, 1), createInterleaveMask(count, 2));
  }
  Value* lanes = builder.CreateBitCast(vector, indices->getType());
  return builder.CreateBitCast(callVectorPrimitive(builder, kPermutePrimitive, {lanes, indices}), vector->getType());
}

Value* shiftUp(IRBuilder<>& builder, Value* vector, Value* filler, unsigned distance) {
  const unsigned lanes = widthOf(vector);
  return builder.CreateShuffleVector(filler, vector, createSequentialMask(lanes - distance, lanes, 0));
}

Value* scanLanes(IRBuilder<>& builder, Value* vector, Value* identities, function_ref<Value*(Value*, Value*)> combine) {
  for (unsigned distance = 1; distance < widthOf(vector); distance *= 2) {
    vector = combine(vector, shiftUp(builder, vector, identities, distance));
  }
  return vector;
}

Value* callVectorPrimitive(IRBuilder<>& builder, StringRef name, ArrayRef<Value*> operands) {
  Type* type = operands.front()->getType();
  const std::string sized = (name + "." + Twine(widthOf(operands.front()))).str();
  const SmallVector<Type*, 2> parameters(operands.size(), type);
  Module& module = *builder.GetInsertBlock()->getModule();
  FunctionCallee callee = module.getOrInsertFunction(sized, FunctionType::get(type, parameters, false));
  return builder.CreateCall(callee, operands);
}

Value* pickElements(IRBuilder<>& builder, ArrayRef<Value*> sources, ArrayRef<int> picks) {
  const auto width = static_cast<int>(widthOf(sources.front()));
  const auto count = static_cast<int>(picks.size());
  SmallVector<int> used;
  for (const int pick : picks) {
    if (pick >= 0 && !is_contained(used, pick / width)) used.push_back(pick / width);
  }
  // Each pair of sources gives its elements in their final places; those partial results are then blended.
  Value* result = nullptr;
  for (size_t first = 0; first < used.size(); first += 2) {
    const int left = used[first];
    const int right = used[std::min(first + 1, used.size() - 1)];
    SmallVector<int, 64> fromPair(count, PoisonMaskElem);
    SmallVector<int, 64> blend = to_vector<64>(seq(count));
    for (int index = 0; index < count; ++index) {
      const int source = picks[index] < 0 ? -1 : picks[index] / width;
      if (source != left && source != right) continue;
      fromPair[index] = (picks[index] % width) + (source == left ? 0 : width);
      blend[index] += count;
    }
    const bool unchanged = left == right && ShuffleVectorInst::isIdentityMask(fromPair, width);
    Value* partial = unchanged ? sources[left] : builder.CreateShuffleVector(sources[left], sources[right], fromPair);
    result = result == nullptr ? partial : builder.CreateShuffleVector(result, partial, blend);
  }
  return result;
}

Vectors regroup(IRBuilder<>& builder, Vectors vectors, unsigned width) {
  while (widthOf(vectors.front()) < width) {
    Vectors joined;
    const SmallVector<int, 16> both = createSequentialMask(0, 2 * widthOf(vectors.front()), 0);
    if (vectors.size() % 2 != 0) vectors.push_back(PoisonValue::get(vectors.front()->getType()));
    for (size_t index = 0; index < vectors.size(); index += 2) {
      joined.push_back(builder.CreateShuffleVector(vectors[index], vectors[index + 1], both));
    }
    vectors = std::move(joined);
  }
  Vectors pieces;
  for (Value* vector : vectors) {
    for (unsigned first = 0; first < widthOf(vector); first += width) {
      pieces.push_back(sliceVector(builder, vector, first, width));
    }
  }
  return pieces;
}

// Splitting into even and odd elements rotates the bits of every element's position by one.
Vectors recordsToFields(IRBuilder<>& builder, Vectors records) {
  const unsigned width = widthOf(records.front());
  const size_t half = records.size() / 2;
  for (size_t round = 1; round < records.size(); round *= 2) {
    Vectors next(records.size());
    for (size_t pair = 0; pair < half; ++pair) {
      for (const unsigned parity : {0U, 1U}) {
        next[pair + (parity * half)] =
            builder.CreateShuffleVector(records[2 * pair], records[(2 * pair) + 1], createStrideMask(parity, 2, width));
      }
    }
    records = std::move(next);
  }
  return records;
}

Vectors fieldsToRecords(IRBuilder<>& builder, Vectors fields) {
  const unsigned width = widthOf(fields.front());
  const size_t half = fields.size() / 2;
  const SmallVector<int, 16> alternating = createInterleaveMask(width, 2);
  for (size_t round = 1; round < fields.size(); round *= 2) {
    Vectors next;
    for (size_t pair = 0; pair < half; ++pair) {
      next.push_back(
          builder.CreateShuffleVector(fields[pair], fields[pair + half], ArrayRef(alternating).take_front(width)));
      next.push_back(
          builder.CreateShuffleVector(fields[pair], fields[pair + half], ArrayRef(alternating).take_back(width)));
    }
    fields = std::move(next);
  }
  return fields;
}

}  // namespace lockstep
