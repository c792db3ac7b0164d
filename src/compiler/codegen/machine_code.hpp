#pragma once

#include <llvm/Support/CodeGen.h>

#include <memory>
#include <string>

#include "protocol/messages.hpp"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace lockstep {

/// A processor to compile for. Machines are kept for the life of the process: they take a millisecond to set up.
class Machine {
 public:
  /// Valid until the next call, which may change the level.
  static Machine& get(const CpuTarget& cpu, llvm::CodeGenOptLevel level);
  /// Throws BuildError.
  static Machine& get(const GpuTarget& gpu, llvm::CodeGenOptLevel level);

  llvm::TargetMachine& machine() const { return *machine_; }

  /// An object file or assembly text. The module is of no use afterwards. Throws BuildError.
  std::string emit(llvm::Module& module, llvm::CodeGenFileType type) const;

  explicit Machine(const CpuTarget& cpu);
  explicit Machine(const GpuTarget& gpu);
  ~Machine();

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::string tuning_;  ///< empty if the machine's own processor is the one to tune for
};

}  // namespace lockstep
