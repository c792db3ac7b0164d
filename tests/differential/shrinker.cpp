#include "differential/shrinker.hpp"

#include <utility>

namespace lockstep::differential {

namespace {

/// Works from the end, so that a declaration is tried after its uses are gone. Returns whether anything changed.
bool shrinkOnce(Statements& statements, const std::function<bool()>& stillFails) {
  bool changed = false;
  for (size_t at = statements.size(); at-- > 0;) {
    const auto tryInstead = [&](Statement simpler) {
      simpler.freedom = Statement::Freedom::Keep;
      std::swap(statements[at], simpler);
      if (stillFails()) return changed = true;
      statements[at] = std::move(simpler);
      return false;
    };
    const Statement::Freedom freedom = statements[at].freedom;
    if (freedom != Statement::Freedom::Keep && tryInstead(sequence({}))) continue;
    if (freedom == Statement::Freedom::DeleteOrUnwrap) tryInstead(block("", statements[at].body));
    changed |= shrinkOnce(statements[at].body, stillFails);
  }
  return changed;
}

}  // namespace

Scenario shrink(Scenario scenario, const std::function<bool(const Scenario&)>& stillFails) {
  const auto test = [&] { return stillFails(scenario); };
  while (shrinkOnce(scenario.body, test)) continue;
  shrinkOnce(scenario.preamble, test);
  return scenario;
}

}  // namespace lockstep::differential
