#include "differential/generator/scenario.hpp"

#include <cctype>
#include <utility>

#include "differential/generator/text.hpp"

namespace lockstep::differential {

namespace {

bool mentions(const std::string& text, const std::string& name) {
  const auto continuesName = [](char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  for (size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    const char next = text[at + name.size()];
    if ((at == 0 || !continuesName(text[at - 1])) && (next == '.' || !continuesName(next))) return true;
  }
  return false;
}

void appendToList(std::string& list, const std::string& item) {
  list += (list.empty() ? "" : ", ") + item;
}

class Printer {
 public:
  explicit Printer(const std::vector<Symbol>& symbols) : symbols_(symbols) {}

  const std::string& helpers() const { return helpers_; }

  std::string print(const Statements& statements, const std::string& indent) {
    std::string text;
    for (const Statement& statement : statements) text += print(statement, indent);
    return text;
  }

 private:
  std::string print(const Statement& statement, const std::string& indent) {
    const std::string& head = statement.text;
    switch (statement.form) {
      case Statement::Form::Line: return indent + head + '\n';
      case Statement::Form::Sequence: return print(statement.body, indent);
      case Statement::Form::Helper: return indent + outline(statement) + '\n';
      case Statement::Form::Block: break;
    }
    return fill("$0$1{\n$2$0}\n", {indent, head.empty() ? "" : head + ' ', print(statement.body, indent + "  ")});
  }

  /// Defines the helper and returns its call.
  std::string outline(const Statement& helper) {
    const std::string body = print(helper.body, "  ") + "  return hash;\n";
    std::string parameters;
    std::string arguments;
    for (size_t at = 0; at < helper.outerSymbols; ++at) {
      if (!mentions(body, symbols_[at].name)) continue;
      appendToList(parameters, symbols_[at].parameter);
      appendToList(arguments, symbols_[at].name);
    }
    helpers_ += fill("uint $0($1) {\n$2}\n", {helper.text, parameters, body});
    return fill("hash = $0($1);", {helper.text, arguments});
  }

  const std::vector<Symbol>& symbols_;
  std::string helpers_;
};

std::string describe(const std::vector<size_t>& sizes) {
  std::string list;
  for (const size_t size : sizes) appendToList(list, std::to_string(size));
  return sizes.empty() ? "NULL" : "{" + list + "}";
}

std::string describe(const Argument& argument) {
  const std::string& name = argument.symbol.name;
  if (argument.kind == Argument::Kind::Scalar) return fill("$0 = $1", {name, argument.value});
  if (argument.kind == Argument::Kind::Alias)
    return fill("$0 = byte $1 of $2", {name, argument.value, argument.aliased});
  return fill("$0[$1]", {name, argument.count});
}

}  // namespace

Statement line(std::string text) {
  return {.text = std::move(text)};
}

Statement block(std::string head, Statements body) {
  return {.form = Statement::Form::Block, .text = std::move(head), .body = std::move(body)};
}

Statement sequence(Statements body) {
  return {.form = Statement::Form::Sequence, .body = std::move(body)};
}

Statement kept(Statement statement) {
  statement.freedom = Statement::Freedom::Keep;
  return statement;
}

int64_t itemCount(const std::vector<size_t>& sizes) {
  size_t count = 1;
  for (const size_t size : sizes) count *= size;
  return static_cast<int64_t>(count);
}

KernelText render(const Scenario& scenario) {
  Printer printer(scenario.symbols);
  const std::string preamble = printer.print(scenario.preamble, "");
  const std::string body = printer.print(scenario.body, "  ");
  KernelText kernel;
  std::string parameters;
  for (const Argument& argument : scenario.arguments) {
    bool needed = mentions(body, argument.symbol.name);
    for (const Argument& alias : scenario.arguments) {
      needed |= alias.aliased == argument.symbol.name && mentions(body, alias.symbol.name);
    }
    if (!needed) continue;
    kernel.arguments.push_back(argument);
    appendToList(parameters, argument.symbol.parameter);
  }
  kernel.source = fill("$0$1kernel void generated($2) {\n$3}\n", {preamble, printer.helpers(), parameters, body});
  if (kernel.source.find("half") != std::string::npos) {
    kernel.source.insert(0, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
  }
  return kernel;
}

std::string describe(const Scenario& scenario) {
  const KernelText kernel = render(scenario);
  std::string arguments;
  for (const Argument& argument : kernel.arguments) appendToList(arguments, describe(argument));
  const test::Range& range = scenario.range;
  return fill("// global $0, local $1, offset $2, options \"$3\"\n// $4$5\n#line 1\n$6",
              {describe(range.global), describe(range.local), describe(range.offset), scenario.options, arguments,
               scenario.fencedInputs ? "; inputs between inaccessible pages" : "", kernel.source});
}

}  // namespace lockstep::differential
