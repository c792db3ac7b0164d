#include <string_view>

#include "compiler/programs/pass_command.hpp"
#include "compiler/programs/server.hpp"
#include "compiler/programs/variant_command.hpp"

int main(int count, char** arguments) {
  if (count == 2 && std::string_view(arguments[1]) == "serve") lockstep::serve(arguments);
  if (count >= 2 && std::string_view(arguments[1]) == "pass") return lockstep::runPassCommand(count - 1, arguments + 1);
  return lockstep::runVariantCommand(count, arguments);
}
