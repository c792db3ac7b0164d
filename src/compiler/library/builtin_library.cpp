#include "compiler/library/builtin_library.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <span>

#include "compiler/build_error.hpp"
#include "compiler/embedded_files.hpp"
#include "compiler/frontend/bitcode.hpp"
#include "compiler/library/archive_format.hpp"
#include "compiler/passes/host_imports.hpp"

namespace lockstep {
namespace {

/// The bitcode that defines `symbol`; empty if there is none.
std::string_view findShard(std::string_view symbol) {
  const auto* count = reinterpret_cast<const uint64_t*>(builtinArchive().data());
  const std::span index(reinterpret_cast<const IndexEntry*>(count + 1), *count);
  const uint64_t hash = symbolHash(symbol);
  const auto entry = std::ranges::lower_bound(index, hash, {}, &IndexEntry::nameHash);
  if (entry == index.end() || entry->nameHash != hash) return {};
  return builtinArchive().substr(sizeof *count + index.size_bytes() + entry->shardOffset, entry->shardSize);
}

bool isLeftToTarget(std::string_view symbol) {
  return symbol.starts_with("llvm.") || symbol.starts_with("__ls_");
}

/// A shard that defines something which `module` only declares; empty once there is none.
std::string_view nextShard(const llvm::Module& module) {
  for (const llvm::GlobalValue& value : module.global_values()) {
    if (!value.isDeclaration() || isHostImport(value)) continue;
    if (const std::string_view shard = findShard(value.getName()); !shard.empty()) return shard;
    if (!isLeftToTarget(value.getName())) {
      throw BuildError("the built-in library lacks '" + llvm::demangle(value.getName()) + "'");
    }
  }
  return {};
}

}  // namespace

bool isProvidedByDevice(std::string_view symbol) {
  return isLeftToTarget(symbol) || !findShard(symbol).empty();
}

llvm::Function* declareBuiltin(llvm::Module& module, std::string_view symbol) {
  const std::string_view shard = findShard(symbol);
  if (shard.empty()) return nullptr;
  if (llvm::Function* declared = module.getFunction(symbol)) return declared;
  const auto library = openBitcode(shard, module.getContext());
  const llvm::Function* builtin = library->getFunction(symbol);
  if (builtin == nullptr) return nullptr;
  auto* declared = llvm::Function::Create(builtin->getFunctionType(), llvm::Function::ExternalLinkage, symbol, module);
  declared->setCallingConv(builtin->getCallingConv());
  declared->setAttributes(builtin->getAttributes().removeFnAttributes(module.getContext()));
  declared->setConvergent();
  declared->setDoesNotThrow();
  return declared;
}

void linkBuiltins(llvm::Module& module) {
  llvm::SmallPtrSet<const llvm::GlobalValue*, 16> own;
  for (const llvm::GlobalValue& value : module.global_values()) {
    if (!value.isDeclaration()) own.insert(&value);
  }
  for (std::string_view shard; !(shard = nextShard(module)).empty();) {
    linkInto(module, openBitcode(shard, module.getContext()), LinkScope::OnlyNeeded);
  }
  for (llvm::GlobalValue& value : module.global_values()) {
    if (!value.isDeclaration() && !own.contains(&value)) value.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

}  // namespace lockstep
