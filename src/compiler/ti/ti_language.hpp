#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
}  // namespace clang

namespace llvm {
class Module;
}

namespace lockstep {

/// What TI's compilers accept and no option or header can teach Clang. One object serves one translation.
class TiLanguage {
 public:
  /// For a compiler that has its target and has not begun its source. Gives plain C a 32-bit `long`.
  explicit TiLanguage(clang::CompilerInstance& compiler);
  ~TiLanguage();

  /// Once the preprocessor exists: adds TI's pragmas, and returns the consumer that lets kernels call undeclared
  /// functions.
  std::unique_ptr<clang::ASTConsumer> attach();

  /// Applies the pragmas that name variables.
  void finish(llvm::Module& module) const;

 private:
  struct Placements;
  clang::CompilerInstance& compiler_;
  std::unique_ptr<Placements> placements_;
};

}  // namespace lockstep
