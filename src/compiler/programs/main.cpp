#include <string_view>

#include "compiler/programs/server.hpp"
#include "compiler/programs/variant_command.hpp"

int main(int count, char** arguments) {
  if (count == 2 && std::string_view(arguments[1]) == "serve") lockstep::serve(arguments);
  return lockstep::runVariantCommand(count, arguments);
}
