// A build step: `pack-builtins ARCHIVE BITCODE...` writes the archive of library/archive_format.hpp.
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <fstream>
#include <map>

#include "compiler/build_error.hpp"
#include "compiler/frontend/bitcode.hpp"
#include "compiler/frontend/plain_types.hpp"
#include "compiler/library/archive_format.hpp"

using namespace llvm;

namespace lockstep {
namespace {

/// Each shard costs a kilobyte and a half, and each of its definitions a few microseconds whenever it is opened.
constexpr size_t kDefinitionsPerShard = 12;

/// Copies definitions into a module of their own, declaring there whatever else they refer to.
class Shard final : ValueMaterializer {
 public:
  explicit Shard(const Module& source) : module_("", source.getContext()) {
    module_.setTargetTriple(source.getTargetTriple());
    module_.setDataLayout(source.getDataLayout());
  }

  void define(const GlobalObject& original) {
    Value* copy = map(original);
    if (const auto* variable = dyn_cast<GlobalVariable>(&original)) {
      cast<GlobalVariable>(copy)->setInitializer(cast<Constant>(map(*variable->getInitializer())));
      return;
    }
    const auto& function = cast<Function>(original);
    for (auto [from, to] : zip(function.args(), cast<Function>(copy)->args())) copies_[&from] = &to;
    SmallVector<ReturnInst*> returns;
    CloneFunctionBodyInto(*cast<Function>(copy), function, copies_, RF_None, returns, "", nullptr, nullptr, this);
  }

  std::string bitcode() const { return writeBitcode(module_); }

 private:
  Value* map(const Value& value) { return MapValue(&value, copies_, RF_None, nullptr, this); }

  Value* materialize(Value* value) override {
    if (auto* function = dyn_cast<Function>(value)) {
      Function* copy =
          Function::Create(function->getFunctionType(), GlobalValue::ExternalLinkage, function->getName(), module_);
      copy->copyAttributesFrom(function);
      return copy;
    }
    if (auto* variable = dyn_cast<GlobalVariable>(value)) {
      auto* copy = new GlobalVariable(module_, variable->getValueType(), variable->isConstant(),
                                      GlobalValue::ExternalLinkage, nullptr, variable->getName(), nullptr,
                                      GlobalValue::NotThreadLocal, variable->getAddressSpace());
      copy->copyAttributesFrom(variable);
      return copy;
    }
    return nullptr;
  }

  Module module_;
  ValueToValueMapTy copies_;
};

class Archive {
 public:
  void add(Module& module, StringRef file) {
    usePlainTypes(module);
    std::vector<const GlobalObject*> definitions;
    for (GlobalObject& object : module.global_objects()) {
      if (object.isDeclaration()) continue;
      if (object.isDiscardableIfUnused()) object.setName(object.getName().str() + "." + file);
      definitions.push_back(&object);
    }
    for (ArrayRef rest(definitions); !rest.empty();
         rest = rest.drop_front(std::min(rest.size(), kDefinitionsPerShard))) {
      addShard(module, rest.take_front(kDefinitionsPerShard));
    }
  }

  void write(const char* path) const {
    std::ofstream file(path, std::ios::binary);
    const auto put = [&](const auto& value) { file.write(reinterpret_cast<const char*>(&value), sizeof value); };
    put(uint64_t{index_.size()});
    for (const auto& [hash, entry] : index_) put(entry);
    if (!(file << shards_).flush()) throw BuildError(std::string("cannot write ") + path);
  }

 private:
  void addShard(const Module& module, ArrayRef<const GlobalObject*> definitions) {
    Shard shard(module);
    for (const GlobalObject* definition : definitions) shard.define(*definition);
    const std::string bitcode = shard.bitcode();
    for (const GlobalObject* definition : definitions) {
      const IndexEntry entry{symbolHash(definition->getName()), static_cast<uint32_t>(shards_.size()),
                             static_cast<uint32_t>(bitcode.size())};
      if (!index_.emplace(entry.nameHash, entry).second) {
        throw BuildError(definition->getName().str() + " is defined twice");
      }
    }
    shards_ += bitcode;
  }

  std::map<uint64_t, IndexEntry> index_;
  std::string shards_;
};

}  // namespace
}  // namespace lockstep

int main(int count, char** arguments) try {
  const ExitOnError check("pack-builtins: ");
  lockstep::Archive archive;
  for (const char* path : ArrayRef(arguments, count).drop_front(2)) {
    const auto file = check(errorOrToExpected(MemoryBuffer::getFile(path)));
    LLVMContext context;
    const auto module = lockstep::openBitcode(file->getBuffer(), context);
    check(module->materializeAll());
    archive.add(*module, sys::path::stem(sys::path::stem(path)));
  }
  archive.write(arguments[1]);
  return 0;
} catch (const lockstep::BuildError& error) {
  errs() << "pack-builtins: " << error.what() << "\n";
  return 1;
}
