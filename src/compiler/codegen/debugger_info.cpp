#include "compiler/codegen/debugger_info.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "compiler/passes/debug_info.hpp"
#include "protocol/hash.hpp"
#include "protocol/messages.hpp"

using namespace llvm;

namespace lockstep {
namespace {

/// Holds the entry point's subprogram until the code has stopped moving between functions.
constexpr StringLiteral kFutureSubprogram = "lockstep.subprogram";

bool isForDebugger(const Module& module) {
  return hasLines(module) && module.getModuleFlag(kDebuggerFlag) != nullptr;
}

/// The function in the source that all of `function`'s code comes from; null if it has no lines.
DISubprogram* originOf(const Function& function) {
  for (const Instruction& instruction : instructions(function)) {
    if (const DILocation* at = instruction.getDebugLoc()) return at->getInlinedAtScope()->getSubprogram();
  }
  return nullptr;
}

DISubprogram* makeSubprogram(const Function& function, const DISubprogram& origin) {
  LLVMContext& context = function.getContext();
  auto* type = DISubroutineType::get(context, DINode::FlagZero, 0, MDTuple::get(context, {nullptr}));
  return DISubprogram::getDistinct(context, origin.getFile(), function.getName(), "", origin.getFile(),
                                   origin.getLine(), type, /*ScopeLine=*/0, nullptr, 0, 0, DINode::FlagArtificial,
                                   DISubprogram::SPFlagDefinition, origin.getUnit());
}

/// Makes all of the function's code look inlined into `caller`, unless it does already.
void nestIn(DISubprogram& caller, Function& function) {
  LLVMContext& context = function.getContext();
  DILocation* call = DILocation::getDistinct(context, caller.getLine(), 0, &caller);
  DenseMap<const MDNode*, MDNode*> chains;
  const auto nested = [&](DILocation* at) {
    if (at == nullptr || at->getInlinedAtScope() == &caller) return at;
    return DILocation::get(context, at->getLine(), at->getColumn(), at->getScope(),
                           DebugLoc::appendInlinedAt(at, call, context, chains).get());
  };
  for (Instruction& instruction : instructions(function)) {
    instruction.setDebugLoc(nested(instruction.getDebugLoc()));
    for (DbgRecord& record : instruction.getDbgRecordRange()) record.setDebugLoc(nested(record.getDebugLoc()));
    updateLoopMetadataDebugLocations(instruction, [&](Metadata* operand) -> Metadata* {
      auto* at = dyn_cast_or_null<DILocation>(operand);
      return at != nullptr ? nested(at) : operand;
    });
  }
}

void describeFunction(Function& function) {
  auto* subprogram = cast_or_null<DISubprogram>(function.getMetadata(kFutureSubprogram));
  function.setMetadata(kFutureSubprogram, nullptr);
  const DISubprogram* origin = originOf(function);
  if (origin == nullptr || function.getSubprogram() != nullptr) return;
  if (subprogram == nullptr) subprogram = makeSubprogram(function, *origin);
  nestIn(*subprogram, function);
  function.setSubprogram(subprogram);
  for (Instruction& instruction : instructions(function)) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    const Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
    // LLVM wants a location on each call that could be inlined.
    if (callee != nullptr && !callee->isDeclaration() && !call->getDebugLoc())
      instruction.setDebugLoc(DILocation::get(function.getContext(), 0, 0, subprogram));
  }
}

bool holds(const Twine& path, StringRef text) {
  if (!sys::fs::is_regular_file(path)) return false;
  const auto contents = MemoryBuffer::getFile(path);
  return contents && (*contents)->getBuffer() == text;
}

/// A path that ends in the file's name and has its text. Just the name if no copy can be made.
std::string readablePath(const DIFile& file, const std::string& folder) {
  const StringRef name = file.getFilename() == CompileRequest{}.sourceName ? "source.cl" : file.getFilename();
  const StringRef text = file.getSource().value_or("");
  if (folder.empty() || text.trim().empty() || (sys::path::is_absolute(name) && holds(name, text))) return name.str();
  // As from a root, `..` cannot lead out of the folder.
  SmallString<256> below("/" + name.ltrim('/').str());
  sys::path::remove_dots(below, /*remove_dot_dot=*/true);
  std::string path = folder + "/" + toHex(hashOf(text)) + below.c_str();
  if (holds(path, text)) return path;
  if (sys::fs::create_directories(sys::path::parent_path(path), true, sys::fs::owner_all)) return name.str();
  const bool failed = errorToBool(writeToOutput(path, [&](raw_ostream& stream) {
    stream << text;
    return Error::success();
  }));
  return failed ? name.str() : path;
}

/// The variables that are still in the module are constants, in the one address space that a CPU has.
SmallVector<Metadata*> describeConstants(Module& module, bool wanted) {
  SmallVector<Metadata*> constants;
  for (GlobalVariable& variable : module.globals()) {
    const auto* attached = cast_or_null<DIGlobalVariableExpression>(variable.getMetadata(LLVMContext::MD_dbg));
    variable.eraseMetadata(LLVMContext::MD_dbg);
    if (attached == nullptr || !wanted) continue;
    auto* plain = DIGlobalVariableExpression::get(module.getContext(), attached->getVariable(),
                                                  DIExpression::get(module.getContext(), {}));
    variable.addDebugInfo(plain);
    constants.push_back(plain);
  }
  return constants;
}

/// The front end's units describe all of the program, and in more detail than this variant may have kept.
void joinUnits(Module& module) {
  const bool hasVariables = describesVariables(module);
  auto detail = hasVariables ? DICompileUnit::FullDebug : DICompileUnit::LineTablesOnly;
  // With anything more, the driver does not optimize the PTX.
  if (module.getTargetTriple().isNVPTX()) detail = DICompileUnit::DebugDirectivesOnly;
  DIFile* file = (*module.debug_compile_units_begin())->getFile();
  module.getNamedMetadata("llvm.dbg.cu")->clearOperands();
  // In its mode for OpenCL, gdb 13 gets `&&` wrong, and so the conditions of breakpoints.
  DICompileUnit* unit = DIBuilder(module).createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C99), file, "Lockstep",
                                                            !hasVariables, "", 0, "", detail);
  unit->replaceGlobalVariables(MDTuple::get(module.getContext(), describeConstants(module, hasVariables)));
  replaceUnits(module, *unit);
}

}  // namespace

void tellCopiesApart(Function& entry) {
  if (!isForDebugger(*entry.getParent())) return;
  DISubprogram* subprogram = nullptr;
  for (Function& function : *entry.getParent()) {
    const DISubprogram* origin = function.getSubprogram() == nullptr ? originOf(function) : nullptr;
    if (origin == nullptr || function.use_empty()) continue;
    if (subprogram == nullptr) subprogram = makeSubprogram(entry, *origin);
    nestIn(*subprogram, function);
  }
  entry.setMetadata(kFutureSubprogram, subprogram);
}

void finishDebugInfo(Module& module, const std::string& sourceFolder) {
  if (!isForDebugger(module)) {
    if (hasLines(module)) StripDebugInfo(module);
    return;
  }
  for (Function& function : module) describeFunction(function);
  joinUnits(module);
  replaceFiles(module, [&](const DIFile& file) {
    return DIFile::get(module.getContext(), readablePath(file, sourceFolder), "");
  });
}

}  // namespace lockstep
