#pragma once

namespace lockstep {

/// `lockstep-compiler pass NAME FILE ...` runs one pass on text IR. `arguments` start at `pass`. Returns the exit
/// status.
int runPassCommand(int count, char** arguments);

}  // namespace lockstep
