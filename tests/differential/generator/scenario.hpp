// A generated kernel together with its launch.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "differential/generator/type.hpp"
#include "support/session.hpp"

namespace lockstep::differential {

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  enum class Form {
    Line,
    Block,     ///< `text`, then the body in braces
    Sequence,  ///< the body alone, for statements that are only legal together
    Helper,    ///< the body as a function, called from here with whatever it uses
  };
  /// What the shrinker may do without making a kernel that builds but is racy or undefined.
  enum class Freedom { Keep, Delete, DeleteOrUnwrap };

  Form form = Form::Line;
  Freedom freedom = Freedom::Delete;
  std::string text;
  Statements body;
  size_t outerSymbols = 0;  ///< for a helper, how many of the scenario's symbols were declared before it
};

Statement line(std::string text);
Statement block(std::string head, Statements body);
Statement sequence(Statements body);
/// Stays for as long as the statement around it does.
Statement kept(Statement statement);

/// A name, and its declaration as the parameter of a helper function.
struct Symbol {
  std::string name;
  std::string parameter;
};

struct Argument {
  enum class Kind { Scalar, Local, Input, Output, Alias };
  enum class Contents { Random, Small, Ascending };

  Kind kind = Kind::Scalar;
  Symbol symbol;
  Type type;
  size_t count = 1;   ///< in elements
  int64_t value = 0;  ///< of a scalar, the seed of a buffer's contents, or the byte at which an alias starts
  Contents contents = Contents::Random;
  std::string aliased;  ///< the output whose memory an alias shares
};

enum class Fault {
  None,
  StrayRead,
  StrayWrite,
  Misaligned,
  ReadOnlyWrite,
  Collision,
  UnorderedRead,
  DroppedBarrier,
  DivergentBarrier,
  UnwrittenRead,
};
inline constexpr int kFaultKinds = static_cast<int>(Fault::UnwrittenRead) + 1;

struct Scenario {
  Fault fault = Fault::None;  ///< the one that was planted
  test::Range range;
  std::string options;
  bool fencedInputs = false;  ///< inputs lie between inaccessible pages, so a read outside them faults
  std::vector<Argument> arguments;
  std::vector<Symbol> symbols;
  Statements preamble;
  Statements body;
};

int64_t itemCount(const std::vector<size_t>& sizes);

struct KernelText {
  std::string source;
  std::vector<Argument> arguments;  ///< those that the source uses, in order
};

KernelText render(const Scenario& scenario);

/// The launch in comments, then the source.
std::string describe(const Scenario& scenario);

}  // namespace lockstep::differential
