// What the generator knows at one point of a kernel. These facts are what keeps its kernels legal.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "differential/generator/random.hpp"
#include "differential/generator/scenario.hpp"
#include "differential/generator/text.hpp"

namespace lockstep::differential {

/// The axes along which something may differ between the work-items of one group.
using Axes = unsigned;
inline constexpr Axes kUniform = 0;
inline constexpr Axes kAlongX = 1;
inline constexpr Axes kAlongY = 2;
inline constexpr Axes kAlongZ = 4;
inline constexpr Axes kVarying = kAlongX | kAlongY | kAlongZ;

inline bool within(Axes axes, Axes limit) {
  return (axes & ~limit) == 0;
}

/// An integer with known bounds. An unsigned one whose `low` is negative wraps around, and the bounds ignore that.
struct Index {
  std::string text;
  Type type;
  int64_t low = 0;
  int64_t high = 0;
  Axes axes = kUniform;
};

/// Slots that this work-item may use without a race. A variable is a place with one slot.
struct Place {
  enum class Kind {
    Private,
    Input,   ///< never written
    Owned,   ///< this work-item's part of memory that others also write
    Shared,  ///< the group's memory, which is read-only outside an exchange
  };

  Kind kind = Kind::Private;
  std::string name;
  std::string element;  ///< an lvalue, with $0 for the slot
  Type type;
  int64_t slots = 1;
  Axes axes = kVarying;      ///< of the contents
  Axes control = kUniform;   ///< of the declaration
  bool contiguous = false;   ///< whether vloadn and vstoren apply
  bool gridStrided = false;  ///< whether slot k is `name[k * total + id]`
  std::string space;         ///< the address space; empty for private memory
  std::string guard;         ///< if not empty, only work-items that meet this own the slots

  bool isWritable() const { return kind == Kind::Private || kind == Kind::Owned; }
};

/// A whole buffer or array, whose bounds a planted fault may cross.
struct Array {
  std::string name;
  std::string space;  ///< as for a place
  Type type;
  int64_t count = 1;
  bool writable = true;
};

/// Slots that all work-items update with one commutative operation, and that none reads.
struct Counter {
  enum class Operation { Add, Min, Max, And, Or, Xor, Ticket, Raise };

  std::string name;
  std::string space;
  Type type;
  int64_t slots = 2;
  Operation operation = Operation::Add;
};

/// A break, continue, goto or return. The code that it skips assumes no divergence beyond `control`.
struct Jump {
  std::string text;
  Axes control = kUniform;
};

enum class Dialect {
  Full,
  Portable,  ///< OpenCL C 1.2 with exactly rounded operations, so that every platform gives the same bits
};

inline constexpr const char* kOpenCl3Options = "-w -cl-std=CL3.0";

struct Scope;

/// What all scopes of a kernel share.
struct Context {
  Random random;
  Dialect dialect = Dialect::Full;
  Scenario scenario;
  std::vector<Type> types;       ///< the few types that this kernel favours
  std::vector<Type> indexTypes;  ///< likewise
  std::vector<int> kindWeights;  ///< how often each kind of statement is drawn
  int statementsLeft = 0;
  int expressionDepth = 1;
  int names = 0;
  std::vector<std::function<Statement(const Scope&)>> faultParts;  ///< those still to be planted, in order
};

struct Scope {
  Context* context = nullptr;
  std::vector<Index> indices;  ///< names whose value never changes within this scope
  std::vector<Place> places;
  std::vector<Array> arrays;
  std::vector<Counter> counters;
  std::vector<Jump> jumps;
  Axes control = kUniform;  ///< of reaching this point
  bool barriersAllowed = false;
  int64_t repeats = 1;  ///< how often a work-item may get here
  int depth = 0;

  Random& random() const { return context->random; }
  int64_t allItems() const { return itemCount(context->scenario.range.global); }
  int64_t groupItems() const { return itemCount(context->scenario.range.local); }
  bool maySynchronize() const { return barriersAllowed && control == kUniform; }
  /// A place of lesser variation than the control flow must not be written, unless it was declared within that flow.
  bool mayWrite(const Place& place) const { return place.isWritable() && within(control, place.axes | place.control); }

  Type anyType() const { return random().pick(context->types); }
  Type anyIndexType() const { return random().pick(context->indexTypes); }
  Axes anyAxes() const { return random().pick({kUniform, kUniform, kAlongX, kAlongX, kAlongY, kVarying, kVarying}); }

  std::string newName(const std::string& stem) const { return stem + std::to_string(context->names++); }

  /// Registers a name that helper functions take as a parameter of the given type.
  std::string declare(const std::string& name, const std::string& parameterType) const {
    context->scenario.symbols.push_back({name, parameterType + ' ' + name});
    return name;
  }

  /// The scope of a block that is reached under a condition with these axes, up to `trips` times.
  Scope nested(Axes axes, int64_t trips = 1) const {
    Scope inner = *this;
    inner.control |= axes;
    inner.repeats *= trips;
    ++inner.depth;
    return inner;
  }
};

template <typename T, typename Predicate>
std::vector<T> matching(const std::vector<T>& all, Predicate wanted) {
  std::vector<T> found;
  for (const T& item : all) {
    if (wanted(item)) found.push_back(item);
  }
  return found;
}

}  // namespace lockstep::differential
