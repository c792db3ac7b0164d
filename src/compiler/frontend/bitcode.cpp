#include "compiler/frontend/bitcode.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include "compiler/build_error.hpp"

namespace lockstep {

std::string writeBitcode(const llvm::Module& module) {
  // WriteBitcodeToFile would add a symbol table for system linkers.
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(module);
  writer.writeStrtab();
  return {bytes.begin(), bytes.end()};
}

std::unique_ptr<llvm::Module> openBitcode(std::string_view bitcode, llvm::LLVMContext& context) {
  auto module = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bitcode, "program"), context);
  if (!module) throw BuildError("the program's bitcode cannot be read: " + toString(module.takeError()));
  return std::move(*module);
}

void linkInto(llvm::Module& destination, std::unique_ptr<llvm::Module> source, LinkScope scope) {
  const unsigned flags = scope == LinkScope::OnlyNeeded ? llvm::Linker::LinkOnlyNeeded : llvm::Linker::None;
  throwingLlvmErrors(destination.getContext(),
                     [&] { llvm::Linker::linkModules(destination, std::move(source), flags); });
}

void throwingLlvmErrors(llvm::LLVMContext& context, const std::function<void()>& step) {
  std::string errors;
  context.setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo* diagnostic, void* text) {
        if (diagnostic->getSeverity() != llvm::DS_Error) return;
        llvm::raw_string_ostream stream(*static_cast<std::string*>(text));
        llvm::DiagnosticPrinterRawOStream printer(stream);
        diagnostic->print(printer);
      },
      &errors);
  step();
  context.setDiagnosticHandlerCallBack(nullptr);
  if (!errors.empty()) throw BuildError(errors);
}

}  // namespace lockstep
