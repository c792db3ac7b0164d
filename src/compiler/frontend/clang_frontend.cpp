#include "compiler/frontend/clang_frontend.hpp"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/clang_arguments.hpp"
#include "compiler/frontend/embed_sources.hpp"
#include "compiler/frontend/program_lifetime.hpp"
#include "compiler/frontend/source_files.hpp"
#include "compiler/frontend/swizzle_wrapper.hpp"
#include "compiler/ti/ti_language.hpp"

namespace lockstep {
namespace {

class ClockWatcher final : public clang::PPCallbacks {
 public:
  explicit ClockWatcher(bool& cacheable) : cacheable_(cacheable) {}

  void MacroExpands(const clang::Token& token, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    if (name == "__DATE__" || name == "__TIME__" || name == "__TIMESTAMP__") cacheable_ = false;
  }

 private:
  bool& cacheable_;
};

/// Stands in for Clang's own warning, which goes by Clang's list of extensions and not by the device's.
class ExtensionChecker final : public clang::PPCallbacks {
 public:
  ExtensionChecker(clang::DiagnosticsEngine& diagnostics, const DeviceDialect& dialect)
      : diagnostics_(diagnostics), dialect_(dialect) {}

  void PragmaOpenCLExtension(clang::SourceLocation location, const clang::IdentifierInfo* name,
                             clang::SourceLocation /*stateLocation*/, unsigned state) override {
    constexpr unsigned kEnable = 1;
    if (state != kEnable || llvm::is_contained(dialect_.extensions, name->getName())) return;
    if (diagnostics_.getIgnoreAllWarnings() || diagnostics_.getSourceManager().isInSystemHeader(location)) return;
    // Neither -w nor -Werror reaches a diagnostic of our own.
    const bool isError = diagnostics_.getWarningsAsErrors();
    const auto level = isError ? clang::DiagnosticsEngine::Error : clang::DiagnosticsEngine::Warning;
    diagnostics_.Report(location, diagnostics_.getCustomDiagID(level, "the device does not have extension %0")) << name;
  }

 private:
  clang::DiagnosticsEngine& diagnostics_;
  const DeviceDialect& dialect_;
};

/// C lets an `inline` function count on a definition in another file, which OpenCL programs never supply. Clang
/// emits its body only for inlining, which it does not expect of a kernel or a `noinline` function.
class InlineBodyKeeper final : public clang::ASTConsumer {
 public:
  /// Makes the emitted bodies definitions, which several files may share.
  static void define(llvm::Module& module) {
    for (llvm::Function& function : module) {
      if (function.hasAvailableExternallyLinkage()) function.setLinkage(llvm::GlobalValue::WeakODRLinkage);
    }
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function == nullptr || !function->isInlined()) continue;
      function->dropAttr<clang::NoInlineAttr>();
      if (function->hasAttr<clang::DeviceKernelAttr>()) function->setInlineSpecified(false);
    }
    return true;
  }
};

bool overloadsBuiltin(clang::Sema& sema) {
  return llvm::any_of(sema.Context.getTranslationUnitDecl()->decls(), [&](const clang::Decl* declaration) {
    const bool overloads = sema.getLangOpts().CPlusPlus
                               ? declaration->isFunctionOrFunctionTemplate() || llvm::isa<clang::UsingDecl>(declaration)
                               : declaration->hasAttr<clang::OverloadableAttr>();
    if (!overloads || declaration->isImplicit()) return false;
    clang::LookupResult builtins(sema, llvm::cast<clang::NamedDecl>(declaration)->getDeclName(), {},
                                 clang::Sema::LookupOrdinaryName);
    builtins.suppressDiagnostics();
    return sema.LookupBuiltin(builtins);
  });
}

struct Translation {
  std::unique_ptr<llvm::Module> module;
  bool hidesBuiltins = false;
};

/// Stops at the IR: Clang's own code generation actions would go on to set up a pass pipeline.
class TranslateAction final : public clang::ASTFrontendAction {
 public:
  TranslateAction(llvm::LLVMContext& context, const DeviceDialect& dialect, ProgramReply& reply, TiLanguage* ti)
      : context_(context), dialect_(dialect), reply_(reply), ti_(ti) {}

  Translation result;

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<ClockWatcher>(reply_.cacheable));
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<ExtensionChecker>(compiler.getDiagnostics(), dialect_));
    auto generator = clang::CreateLLVMCodeGen(compiler, file, context_);
    generator_ = generator.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<InlineBodyKeeper>());
    consumers.push_back(makeSwizzleWrapper());
    if (ti_ != nullptr) consumers.push_back(ti_->attach());
    consumers.push_back(std::move(generator));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    if (!compiler.getDiagnostics().hasErrorOccurred()) {
      result.module = generator_->ReleaseModule();
      InlineBodyKeeper::define(*result.module);
      if (compiler.getLangOpts().CPlusPlus) repairLifetimes(*result.module);
      embedSources(*result.module, compiler.getSourceManager());
      if (ti_ != nullptr) ti_->finish(*result.module);
    }
    result.hidesBuiltins = compiler.hasSema() && overloadsBuiltin(compiler.getSema());
  }

  llvm::LLVMContext& context_;
  const DeviceDialect& dialect_;
  ProgramReply& reply_;
  TiLanguage* ti_;
  clang::CodeGenerator* generator_ = nullptr;
};

Translation translate(const CompileRequest& request, const std::vector<std::string>& arguments,
                      llvm::LLVMContext& context, ProgramReply& reply) {
  reply = {};
  llvm::raw_string_ostream log(reply.log);
  const SourceFiles files(request, reply.includedFiles);

  clang::CompilerInstance compiler;
  std::vector<const char*> words;
  words.reserve(arguments.size());
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  clang::DiagnosticOptions defaults;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), defaults,
                                       new clang::TextDiagnosticPrinter(log, defaults));
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), words, diagnostics)) return {};
  compiler.setVirtualFileSystem(files.fileSystem);
  compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));

  if (!compiler.createTarget()) return {};
  std::optional<TiLanguage> ti;
  if (request.dialect.tiDsp) ti.emplace(compiler);
  const bool isOpenCl = request.language == SourceLanguage::OpenClC;
  if (isOpenCl && hasGenericPointersAlways(request.dialect)) compiler.getLangOpts().OpenCLGenericAddressSpace = true;

  TranslateAction action(context, request.dialect, reply, ti ? &*ti : nullptr);
  const clang::FrontendInputFile input(llvm::MemoryBufferRef(request.source, request.sourceName),
                                       compiler.getFrontendOpts().DashX);
  if (!action.BeginSourceFile(compiler, input)) return {};
  llvm::consumeError(action.Execute());
  action.EndSourceFile();
  return std::move(action.result);
}

}  // namespace

std::unique_ptr<llvm::Module> runClang(const CompileRequest& request, const BuildOptions& options,
                                       llvm::LLVMContext& context, ProgramReply& reply) {
  Translation quick = translate(request, clangArguments(request, options, Declarations::OnDemand), context, reply);
  // TI's overloads of built-in functions come only with all declarations.
  const bool mayNeedAll = quick.hidesBuiltins || (request.dialect.tiDsp && quick.module == nullptr);
  if (!mayNeedAll || request.language == SourceLanguage::PlainC) return std::move(quick.module);
  Translation full = translate(request, clangArguments(request, options, Declarations::All), context, reply);
  if (full.module != nullptr || !hasGenericPointersAlways(request.dialect)) return std::move(full.module);

  // Standard OpenCL C 1.x may count on a pointer without an address space being private.
  CompileRequest standard = request;
  std::erase(standard.dialect.features, "__opencl_c_generic_address_space");
  ProgramReply standardReply;
  auto module = runClang(standard, options, context, standardReply);
  if (module != nullptr) reply = std::move(standardReply);
  return module;
}

}  // namespace lockstep
