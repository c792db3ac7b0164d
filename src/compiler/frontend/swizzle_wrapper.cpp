#include "compiler/frontend/swizzle_wrapper.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>

namespace lockstep {
namespace {

void wrapSwizzles(clang::ASTContext& context, clang::Stmt* body) {
  llvm::SmallVector<clang::Stmt*> pending = {body};
  while (!pending.empty()) {
    clang::Stmt* statement = pending.pop_back_val();
    if (statement == nullptr) continue;
    for (clang::Stmt*& child : statement->children()) {
      pending.push_back(child);
      auto* swizzle = llvm::dyn_cast_or_null<clang::ExtVectorElementExpr>(child);
      if (swizzle == nullptr || !llvm::isa<clang::InitListExpr>(statement)) continue;
      child = new (context) clang::ParenExpr(swizzle->getBeginLoc(), swizzle->getEndLoc(), swizzle);
    }
  }
}

void wrapSwizzles(clang::Decl& declaration) {
  clang::ASTContext& context = declaration.getASTContext();
  // Each instance of a template comes by itself.
  if (declaration.isTemplated()) return;
  wrapSwizzles(context, declaration.getBody());
  if (auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) wrapSwizzles(context, variable->getInit());
  if (auto* field = llvm::dyn_cast<clang::FieldDecl>(&declaration))
    wrapSwizzles(context, field->getInClassInitializer());
  if (auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&declaration)) {
    for (const clang::CXXCtorInitializer* member : constructor->inits()) wrapSwizzles(context, member->getInit());
  }
  auto* scope = llvm::dyn_cast<clang::DeclContext>(&declaration);
  if (scope == nullptr || !context.getLangOpts().CPlusPlus) return;
  for (clang::Decl* member : scope->decls()) wrapSwizzles(*member);
}

struct SwizzleWrapper final : clang::ASTConsumer {
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) wrapSwizzles(*declaration);
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override { wrapSwizzles(*function); }
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> makeSwizzleWrapper() {
  return std::make_unique<SwizzleWrapper>();
}

}  // namespace lockstep
