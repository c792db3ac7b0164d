#include <string_view>

#include "compiler/programs/compile_command.hpp"
#include "compiler/programs/pass_command.hpp"
#include "compiler/programs/server.hpp"
#include "compiler/programs/variant_command.hpp"

int main(int count, char** arguments) {
  const std::string_view command = count >= 2 ? arguments[1] : "";
  if (command == "serve" && count == 2) lockstep::serve(arguments);
  if (command == "pass") return lockstep::runPassCommand(count - 1, arguments + 1);
  if (command == "compile") return lockstep::runCompileCommand(count - 1, arguments + 1);
  return lockstep::runVariantCommand(count, arguments);
}
