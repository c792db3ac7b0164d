#include "compiler/ti/ti_language.hpp"

#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/IR/Module.h>

namespace lockstep {

using namespace clang;

namespace {

struct C66xTypes : TransferrableTargetInfo {
  explicit C66xTypes(const TransferrableTargetInfo& spir) : TransferrableTargetInfo(spir) {
    LongWidth = LongAlign = 32;
    SizeType = UnsignedLongLong;
    PtrDiffType = IntPtrType = IntMaxType = Int64Type = SignedLongLong;
  }
};

/// Answers the lookup of an unknown name that is being called with `int name(...)`.
class ImplicitFunctions final : public ExternalSemaSource {
 public:
  explicit ImplicitFunctions(ASTContext& context) : context_(context) {}

  void see(const Token& token) {
    if (token.is(tok::l_paren) && previous_.is(tok::identifier)) called_.insert(previous_.getLocation());
    previous_ = token;
  }

  bool LookupUnqualified(LookupResult& result, Scope* /*scope*/) override {
    if (result.getLookupKind() != Sema::LookupOrdinaryName || result.isForRedeclaration()) return false;
    if (!called_.contains(result.getNameLoc())) return false;
    FunctionProtoType::ExtProtoInfo prototype(CC_SpirFunction);
    prototype.Variadic = true;
    // It enters no scope, so a later definition does not conflict with it.
    FunctionDecl* function = FunctionDecl::Create(
        context_, context_.getTranslationUnitDecl(), result.getNameLoc(), result.getNameLoc(), result.getLookupName(),
        context_.getFunctionType(context_.IntTy, {}, prototype), nullptr, SC_Extern);
    function->setImplicit();
    result.addDecl(function);
    return true;
  }

 private:
  ASTContext& context_;
  Token previous_{};
  llvm::DenseSet<SourceLocation> called_;
};

class ImplicitFunctionInstaller final : public SemaConsumer {
 public:
  void InitializeSema(Sema& sema) override {
    // Plain C has such declarations anyway.
    if (!sema.getLangOpts().OpenCL) return;
    auto functions = llvm::makeIntrusiveRefCnt<ImplicitFunctions>(sema.Context);
    sema.getPreprocessor().setTokenWatcher([functions](const Token& token) { functions->see(token); });
    sema.addExternalSource(functions);
  }
};

/// `#pragma NAME(variable, value)`.
class VariablePragma final : public PragmaHandler {
 public:
  /// Reads the value that starts at the token, and goes past it. False if it is malformed.
  using Reader = std::function<bool(Preprocessor&, Token&, StringRef variable)>;

  VariablePragma(StringRef name, Reader read) : PragmaHandler(name), read_(std::move(read)) {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer introducer, Token& token) override {
    const auto next = [&](tok::TokenKind kind) {
      preprocessor.Lex(token);
      return token.is(kind);
    };
    if (next(tok::l_paren) && next(tok::identifier)) {
      const StringRef variable = token.getIdentifierInfo()->getName();
      if (next(tok::comma) && !next(tok::eod) && read_(preprocessor, token, variable) && token.is(tok::r_paren)) return;
    }
    DiagnosticsEngine& diagnostics = preprocessor.getDiagnostics();
    const unsigned id = diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "malformed #pragma %0");
    diagnostics.Report(introducer.Loc, id) << getName();
  }

 private:
  Reader read_;
};

}  // namespace

struct TiLanguage::Placements {
  llvm::StringMap<std::string> sections;
  llvm::StringMap<uint64_t> alignments;
};

TiLanguage::TiLanguage(CompilerInstance& compiler) : compiler_(compiler), placements_(std::make_unique<Placements>()) {
  if (compiler.getLangOpts().OpenCL) return;
  static_cast<TransferrableTargetInfo&>(compiler.getTarget()) = C66xTypes(compiler.getTarget());
  // SPIR's own convention takes no function without a prototype.
  compiler.getLangOpts().setDefaultCallingConv(LangOptions::DCC_CDecl);
}

TiLanguage::~TiLanguage() = default;

std::unique_ptr<ASTConsumer> TiLanguage::attach() {
  const auto readSection = [this](Preprocessor& preprocessor, Token& token, StringRef variable) {
    return preprocessor.FinishLexStringLiteral(token, placements_->sections[variable], "a pragma", true);
  };
  const auto readAlignment = [this](Preprocessor& preprocessor, Token& token, StringRef variable) {
    size_t parentheses = 0;
    for (; token.is(tok::l_paren); ++parentheses) preprocessor.Lex(token);
    uint64_t bytes = 0;
    if (!token.is(tok::numeric_constant) || !preprocessor.parseSimpleIntegerLiteral(token, bytes)) return false;
    for (; parentheses > 0 && token.is(tok::r_paren); --parentheses) preprocessor.Lex(token);
    if (!llvm::isPowerOf2_64(bytes) || bytes > llvm::Value::MaximumAlignment) return false;
    placements_->alignments[variable] = bytes;
    return true;
  };
  // The preprocessor owns its handlers. It ignores the pragmas that it does not know, which are hints.
  compiler_.getPreprocessor().AddPragmaHandler(new VariablePragma("DATA_SECTION", readSection));
  compiler_.getPreprocessor().AddPragmaHandler(new VariablePragma("DATA_ALIGN", readAlignment));
  return std::make_unique<ImplicitFunctionInstaller>();
}

void TiLanguage::finish(llvm::Module& module) const {
  for (llvm::GlobalVariable& variable : module.globals()) {
    // A function's static variable is called `function.variable`.
    const auto [first, rest] = variable.getName().split('.');
    const StringRef name = rest.empty() ? first : rest.split('.').first;
    if (variable.isDeclaration()) continue;
    if (const auto section = placements_->sections.find(name); section != placements_->sections.end()) {
      if (variable.hasCommonLinkage()) variable.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
      variable.setSection(section->second);
    }
    if (const uint64_t bytes = placements_->alignments.lookup(name); bytes > variable.getAlign().valueOrOne().value()) {
      variable.setAlignment(llvm::Align(bytes));
    }
  }
}

}  // namespace lockstep
