#include "compiler/ti/link_for_dsp.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/Archive.h>

#include <filesystem>

#include "compiler/build_error.hpp"
#include "compiler/embedded_files.hpp"
#include "compiler/frontend/bitcode.hpp"
#include "compiler/frontend/clang_frontend.hpp"
#include "compiler/frontend/executable.hpp"
#include "compiler/frontend/program_globals.hpp"
#include "compiler/frontend/reach.hpp"
#include "compiler/library/builtin_library.hpp"
#include "compiler/passes/host_imports.hpp"
#include "compiler/ti/place_variables.hpp"
#include "compiler/ti/reconcile_calls.hpp"
#include "protocol/dsp_services.hpp"
#include "protocol/program_binary.hpp"

namespace lockstep {

using namespace llvm;

namespace {

#define NAME_OF(service) #service,
constexpr auto kServices = std::to_array<StringRef>({LOCKSTEP_DSP_SERVICES(NAME_OF)});
constexpr auto kConstantServices = std::to_array<StringRef>({LOCKSTEP_CONSTANT_DSP_SERVICES(NAME_OF)});

std::string bitcodeOf(StringRef bytes, const std::string& path) {
  auto object = readProgramBinary(bytes);
  if (!object || object->type == BinaryType::Executable) {
    throw BuildError("'" + path + "' is not an object of Lockstep's: compile its source with Lockstep's cl6x or clocl");
  }
  return std::move(object->bitcode);
}

void readArchive(const MemoryBuffer& file, const std::string& path, std::vector<std::string>& members) {
  Error error = Error::success();
  const object::Archive archive(file.getMemBufferRef(), error);
  std::vector<StringRef> contents;
  if (!error) {
    for (const object::Archive::Child& child : archive.children(error)) {
      contents.push_back(expectedToOptional(child.getBuffer()).value_or(""));
    }
  }
  if (error) throw BuildError("'" + path + "' is damaged: " + toString(std::move(error)));
  for (const StringRef bytes : contents) members.push_back(bitcodeOf(bytes, path));
}

/// Links the first member that defines something which `module` lacks, and removes it. False if there is none.
bool linkNeededMember(Module& module, std::vector<std::string>& members) {
  const auto isNeeded = [&](const GlobalValue& offered) {
    const GlobalValue* wanted = module.getNamedValue(offered.getName());
    return wanted != nullptr && wanted->isDeclaration() && !offered.isDeclaration() && !offered.hasLocalLinkage();
  };
  for (auto member = members.begin(); member != members.end(); ++member) {
    auto object = openBitcode(*member, module.getContext());
    if (none_of(object->global_values(), isNeeded)) continue;
    linkInto(module, std::move(object), LinkScope::Everything);
    members.erase(member);
    return true;
  }
  return false;
}

/// The library mentions each service, and so has its declaration.
std::unique_ptr<Module> compileLibrary(LLVMContext& context, const DeviceDialect& dialect) {
  CompileRequest request{.dialect = dialect, .language = SourceLanguage::PlainC};
  request.source = std::string(tiLibrarySource()) + "void* __services[] = {" + join(kServices, ",") + "};";
  ProgramReply reply;
  auto library = runClang(request, {}, context, reply);
  if (library == nullptr) throw BuildError(reply.log);
  return library;
}

void importService(Module& module, StringRef name, FunctionType* type) {
  Function* declared = module.getFunction(name);
  if (declared == nullptr || !declared->isDeclaration()) return;
  Function* service = Function::Create(type, GlobalValue::ExternalLinkage, "", module);
  service->takeName(declared);
  declared->replaceAllUsesWith(service);
  declared->eraseFromParent();
  markHostImport(*service, is_contained(kConstantServices, name) ? ImportKind::Constant : ImportKind::Stateful);
}

void refuseWhatCannotBeInlined(const Module& module) {
  for (const Function& function : module) {
    if (function.isVarArg() && !function.isDeclaration()) {
      throw BuildError(quotedName(function) + " takes a variable number of arguments, which only printf may");
    }
    if (any_of(function, std::mem_fn(&BasicBlock::hasAddressTaken))) {
      throw BuildError(quotedName(function) + " takes the address of a label, which the device does not support");
    }
  }
}

/// A C66x needs no more than 8 bytes for any type, and its heaps give no more.
void limitAlignments(Function& function) {
  const auto limited = [](MaybeAlign alignment) { return std::min(alignment.valueOrOne(), Align(8)); };
  for (Instruction& instruction : instructions(function)) {
    if (auto* load = dyn_cast<LoadInst>(&instruction)) load->setAlignment(limited(load->getAlign()));
    if (auto* store = dyn_cast<StoreInst>(&instruction)) store->setAlignment(limited(store->getAlign()));
    if (auto* fill = dyn_cast<MemIntrinsic>(&instruction)) fill->setDestAlignment(limited(fill->getDestAlign()));
    if (auto* copy = dyn_cast<MemTransferInst>(&instruction)) copy->setSourceAlignment(limited(copy->getSourceAlign()));
  }
}

}  // namespace

void linkFiles(Module& module, const std::vector<std::string>& paths, const std::string& workingDirectory,
               std::vector<IncludedFile>& consulted) {
  std::vector<std::string> members;
  for (const std::string& path : paths) {
    const auto file = MemoryBuffer::getFile((std::filesystem::path(workingDirectory) / path).string());
    if (!file) throw BuildError("cannot read '" + path + "': " + file.getError().message());
    const StringRef bytes = (*file)->getBuffer();
    consulted.push_back({path, hashOf(bytes)});
    if (bytes.starts_with(object::ArchiveMagic)) {
      readArchive(**file, path, members);
    } else {
      linkInto(module, openBitcode(bitcodeOf(bytes, path), module.getContext()), LinkScope::Everything);
    }
  }
  while (linkNeededMember(module, members)) {
  }
}

void linkForDsp(Module& module, const DeviceDialect& dialect) {
  refuseWhatCannotBeInlined(module);
  const auto isMissing = [](const Function& function) {
    return function.isDeclaration() && function.getName() != "printf" && !isProvidedByDevice(function.getName());
  };
  StringMap<FunctionType*> types;
  if (any_of(module, isMissing)) {
    auto library = compileLibrary(module.getContext(), dialect);
    for (const StringRef name : kServices) types[name] = library->getFunction(name)->getFunctionType();
    linkInto(module, std::move(library), LinkScope::OnlyNeeded);
  }
  resolveIndirectCalls(module);
  placeCVariables(module, dialect.maxLocalBytes);
  for (const StringRef name : kServices) {
    const Function* service = module.getFunction(name);
    if (service != nullptr)
      importService(module, name, types.contains(name) ? types[name] : service->getFunctionType());
  }
  reconcileCalls(module);
  for (Function& function : module) limitAlignments(function);
}

void describeForDsp(Module& module, KernelInfo& kernel) {
  Function& function = *module.getFunction(kernel.name);
  GlobalSet self;
  self.insert(&function);
  const GlobalSet reached = reachableFrom(std::move(self));
  const auto isBarrier = [](const GlobalValue* value) {
    return value->isDeclaration() &&
           (value->getName().contains("barrier") || value->getName().contains("wait_group_events"));
  };
  // A core runs its work-items one after another, and code that shares state counts on it.
  const auto hasState = [](const GlobalValue* value) {
    return isStatefulImport(*value) || isMutableProgramVariable(value) || value->getName() == "printf";
  };
  if (none_of(reached, isBarrier)) kernel.maxGroupSize = kMaxDspGroupSize;
  if (any_of(reached, hasState)) function.addFnAttr(kInOrderAttribute);
  function.addFnAttr(kStoppableAttribute);
  // See builtins/ti/kernel_prelude.h.
  for (ArgInfo& argument : kernel.args) {
    if (StringRef type = argument.typeName; type.consume_front("__ti_")) argument.typeName = type.str();
  }
}

}  // namespace lockstep
