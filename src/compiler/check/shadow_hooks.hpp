#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/check/hand_offs.hpp"
#include "compiler/check/place_guards.hpp"
#include "compiler/check/used_bytes.hpp"
#include "protocol/check.hpp"

namespace lockstep {

/// Whether these Check bits need markGroupOperations and ShadowHooks.
constexpr bool needsShadow(uint32_t checks) {
  return (checks & (kCheckRaces | kCheckUnwritten | kCheckBarriers | kCheckEdma)) != 0;
}

/// Shows an item function's accesses and barriers to the runtime's shadow memory. See check_shadow.hpp.
class ShadowHooks {
 public:
  /// Needs: `guards` not yet run.
  ShadowHooks(const ItemFunction& item, uint32_t checks, GuardPlacer& guards);

  /// Runs the guards, adds the hooks behind them, and replaces the marks of markGroupOperations.
  void run();

 private:
  /// What has to be seen before the tests of bounds come between the instructions.
  struct Facts {
    uint32_t mode = 0;
    llvm::SmallVector<ByteRun, 2> runs;  ///< one without a size if that is no constant
  };

  void show(const GuardedAccess& guarded);
  void showBarriers();
  Facts factsOf(llvm::Instruction& access, const HandOffs& handOffs) const;
  /// Null if the object may differ between work-items.
  llvm::Value* isWatched(llvm::IRBuilder<>& builder, const llvm::Value& object) const;

  llvm::Function& function_;
  uint32_t checks_;
  GuardPlacer& guards_;
  llvm::Value* context_;
  llvm::Value* localId_ = nullptr;
  llvm::Value* watched_ = nullptr;
  llvm::DenseMap<const llvm::Instruction*, Facts> facts_;
};

}  // namespace lockstep
