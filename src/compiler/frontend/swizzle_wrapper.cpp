#include "compiler/frontend/swizzle_wrapper.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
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

struct SwizzleWrapper final : clang::ASTConsumer {
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (const clang::Decl* declaration : group) wrapSwizzles(declaration->getASTContext(), declaration->getBody());
    return true;
  }
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> makeSwizzleWrapper() {
  return std::make_unique<SwizzleWrapper>();
}

}  // namespace lockstep
