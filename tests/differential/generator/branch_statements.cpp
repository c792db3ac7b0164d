// Branches, jumps and calls.
#include <algorithm>

#include "differential/generator/expressions.hpp"
#include "differential/generator/indices.hpp"
#include "differential/generator/statements.hpp"

namespace lockstep::differential {

namespace {

/// The axes of a block that may be left by a jump. Drawn apart from the condition that leads into it.
Axes jumpAxes(const Scope& scope) {
  return scope.random().percent(60) ? kVarying : scope.anyAxes();
}

}  // namespace

void addIf(Scope& scope, Statements& out) {
  const Axes axes = scope.anyAxes();
  const std::string head = fill("if ($0)", {randomCondition(scope, axes, 2)});
  Statement taken = block(head, randomBlock(scope.nested(axes)));
  taken.freedom = Statement::Freedom::DeleteOrUnwrap;
  if (scope.random().percent(60)) return out.push_back(taken);
  out.push_back(sequence({kept(taken), block("else", randomBlock(scope.nested(axes)))}));
}

void addGuard(Scope& scope, Statements& out) {
  Random& random = scope.random();
  const std::vector<Index> ranging = matching(scope.indices, [](const Index& index) { return index.low < index.high; });
  if (ranging.empty()) return;
  Index index = random.pick(ranging);
  const Index name = namedIndex(scope, index.type, kUniform);
  const int64_t edge = random.percent(50) ? index.low + 1 : random.between(index.low + 1, index.high);
  const Index bound =
      name.low > index.low && name.high <= index.high && random.percent(70) ? name : constantIndex(index.type, edge);

  // The narrower bounds let subscripts such as a[x - 1] stand without a clamp in the block.
  const char* pattern = "$0 < $1";
  if (random.percent(50)) {
    index.high = bound.high - 1;
  } else if (random.percent(60)) {
    pattern = "$0 >= $1";
    index.low = bound.low;
  } else {
    pattern = "$0 == $1 - 1";
    index.low = bound.low - 1;
    index.high = bound.high - 1;
  }
  Scope inner = scope.nested(index.axes);
  std::erase_if(inner.indices, [&](const Index& other) { return other.text == index.text; });
  inner.indices.push_back(index);
  out.push_back(block("if (" + fill(pattern, {index.text, bound.text}) + ')', randomBlock(inner)));
}

void addSwitch(Scope& scope, Statements& out) {
  Random& random = scope.random();
  const Axes axes = scope.anyAxes();
  const Index selector = confine(scope, randomIndex(scope, axes), 6);
  Scope inner = scope.nested(axes);
  std::erase_if(inner.jumps, [](const Jump& jump) { return jump.text == "break;"; });
  inner.jumps.push_back({"break;", inner.control});
  Statements cases;
  for (int64_t value = random.below(2); value < 6; value += random.between(1, 3)) {
    const bool isDefault = value >= 4;
    cases.push_back(block(isDefault ? "default:" : fill("case $0:", {value}), randomBlock(inner)));
    if (isDefault) break;
    if (random.percent(70)) cases.push_back(line("break;"));
  }
  out.push_back(block(fill("switch ($0)", {selector.text}), cases));
}

void addLabelledBlock(Scope& scope, Statements& out) {
  const std::string label = scope.newName("after");
  Scope inner = scope.nested(jumpAxes(scope));
  inner.jumps.push_back({fill("goto $0;", {label}), inner.control});
  Statements body = {block("", randomBlock(inner))};
  addJump(inner, body);
  body.push_back(block("", randomBlock(inner)));
  body.push_back(kept(line(label + ":;")));
  out.push_back(sequence(body));
}

void addJump(Scope& scope, Statements& out) {
  Random& random = scope.random();
  const std::vector<Jump> jumps =
      matching(scope.jumps, [&](const Jump& jump) { return within(scope.control, jump.control); });
  // Where a return is the only jump, most work-items should still get to the rest of the kernel.
  if (jumps.empty() || (scope.jumps.size() == 1 && random.percent(70))) return;
  const Jump jump = random.pickRecent(jumps);
  const Axes axes = jump.control & (random.percent(50) ? kVarying : scope.anyAxes());
  const std::string head = fill("if ($0)", {randomCondition(scope, axes, 1)});
  Scope inner = scope.nested(axes);
  Statements body;
  if (random.percent(40)) addAssignment(inner, body);
  body.push_back(line(jump.text));
  out.push_back(block(head, body));
}

void addHelperCall(Scope& scope, Statements& out) {
  Scope inner = scope.nested(scope.random().percent(50) ? kUniform : jumpAxes(scope));
  inner.jumps = {{"return hash + 1;", inner.control}};
  Statement helper{.form = Statement::Form::Helper, .text = scope.newName("helper")};
  helper.outerSymbols = scope.context->scenario.symbols.size();
  helper.body = randomBlock(inner);
  out.push_back(helper);
}

}  // namespace lockstep::differential
