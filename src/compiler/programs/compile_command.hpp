#pragma once

namespace lockstep {

/// Does the work of `lockstep compile`, and returns the exit status. The first argument is the word "compile".
int runCompileCommand(int count, char** arguments);

}  // namespace lockstep
