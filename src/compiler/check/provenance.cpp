#include "compiler/check/provenance.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/check/guards.hpp"
#include "compiler/frontend/program_globals.hpp"

namespace lockstep {

using namespace llvm;
using enum Whereabouts::Field;

namespace {

/// The pointers that `pointer` may have been computed from.
SmallVector<Value*, 2> rootsOf(Value* pointer) {
  SmallVector<Value*, 2> roots;
  SmallSetVector<Value*, 8> seen;
  seen.insert(pointer);
  for (size_t next = 0; next < seen.size();) {
    Value* value = seen[next++];
    if (isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(value)) {
      seen.insert(cast<User>(value)->getOperand(0));
    } else if (isa<PHINode, SelectInst>(value)) {
      seen.insert_range(drop_begin(cast<User>(value)->operand_values(), isa<SelectInst>(value) ? 1 : 0));
    } else {
      roots.push_back(value);
    }
  }
  return roots;
}

bool hasKnownObject(const Value* root) {
  return isa<Argument, AllocaInst, GlobalVariable, ConstantPointerNull, UndefValue>(root) || movedVariable(*root);
}

/// The call of one of the DSP's allocators that `pointer` comes from, or else `pointer`. The blocks of a heap touch,
/// so the address alone would let an overrun pass as an access to the next.
Value* allocationOrSelf(Value* pointer) {
  const SmallVector<Value*, 2> roots = rootsOf(pointer);
  auto* call = roots.size() == 1 ? dyn_cast<CallInst>(roots.front()) : nullptr;
  const StringRef callee = call != nullptr ? call->getCalledOperand()->getName() : "";
  return callee.contains("alloc_") || callee.starts_with("__memalign_") ? call : pointer;
}

/// Clang puts the function's name in front of a variable's, and linking adds numbers and a suffix.
std::string sourceName(StringRef symbol) {
  if (symbol.starts_with(".str")) return "string literal";
  symbol.consume_back(".cl");
  SmallVector<StringRef> pieces;
  symbol.split(pieces, '.');
  while (pieces.size() > 1 && all_of(pieces.back(), isDigit)) pieces.pop_back();
  const std::string name = demangle(pieces.back());
  const bool isInFunction = pieces.back().starts_with("_ZZ");
  return isInFunction ? name.substr(name.rfind(':') + 1) : name;
}

CheckVariable describe(const GlobalVariable& variable, CheckSpace space, uint64_t offset) {
  return {sourceName(variable.getName()), space, variable.getDataLayout().getTypeAllocSize(variable.getValueType()),
          offset};
}

/// Calls kCheckFind and copies its result, which the call for the next lane would replace.
Function* hostSearch(Module& module) {
  constexpr StringLiteral kName = "check.find";
  if (Function* made = module.getFunction(kName)) return made;
  IRBuilder<> builder(module.getContext());
  auto* bounds = FixedVectorType::get(builder.getInt64Ty(), sizeof(ObjectBounds) / sizeof(uint64_t));
  Function* search = Function::Create(FunctionType::get(bounds, {builder.getPtrTy(), builder.getInt64Ty()}, false),
                                      GlobalValue::InternalLinkage, kName, module);
  search->setDoesNotThrow();
  search->setOnlyAccessesInaccessibleMemory();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", search));
  CallInst* found = callHook(builder, kCheckFind, builder.getPtrTy(), {search->getArg(0), search->getArg(1)});
  // It writes what it points to.
  found->getCalledFunction()->setMemoryEffects(MemoryEffects::unknown());
  builder.CreateRet(builder.CreateAlignedLoad(bounds, found, Align(alignof(ObjectBounds))));
  return search;
}

Whereabouts choose(IRBuilder<>& builder, Value* condition, Whereabouts first, const Whereabouts& second) {
  for (auto [own, other] : zip(first.fields, second.fields)) {
    if (own != other) own = builder.CreateSelect(condition, own, other);
  }
  return first;
}

}  // namespace

Provenance::Provenance(const ItemFunction& item, const KernelInfo& kernel, Value* context, CheckTraits& traits)
    : item_(item), kernel_(kernel), context_(context), traits_(traits) {
  const auto consider = [&](Value& object) {
    if (PointerMayBeCaptured(&object, true, UINT_MAX)) escaped_.push_back(&object);
  };
  for (const auto [index, source] : enumerate(item.pointers)) {
    if (source.kind == PointerSource::Kind::LocalArgument || source.kind == PointerSource::Kind::LocalVariable) {
      consider(*param(*item.function, Param::FirstPointer, index));
    }
  }
  for (Instruction& instruction : item.function->getEntryBlock()) {
    if (isa<AllocaInst>(instruction)) consider(instruction);
  }
  for (GlobalVariable& variable : item.function->getParent()->globals()) {
    if (variable.getAddressSpace() != kLocalSpace && !variable.use_empty()) escaped_.push_back(&variable);
  }
}

std::optional<Whereabouts> Provenance::find(Value* pointer, Instruction& user) {
  const SmallVector<Value*, 2> roots = rootsOf(pointer);
  if (any_of(roots, [&](const Value* root) { return isInternal(*root); })) return std::nullopt;
  return all_of(roots, hasKnownObject) ? follow(pointer) : lookUp(pointer, user);
}

void Provenance::noteWrite(Value* pointer) {
  SmallVector<Value*, 2> roots = rootsOf(pointer);
  if (!all_of(roots, hasKnownObject)) {
    traits_.writesUnknownObjects = true;
    append_range(roots, make_filter_range(escaped_, [](const Value* object) { return !isa<GlobalVariable>(object); }));
  }
  for (Value* root : make_filter_range(roots, hasKnownObject)) {
    const uint64_t id = cast<ConstantInt>(follow(root)[Object])->getZExtValue();
    if (id != kNoObject && !is_contained(traits_.writtenObjects, id)) traits_.writtenObjects.push_back(id);
  }
}

/// The launch block, the scratch memory of the work-group functions, the pixels of images and printf's buffer.
bool Provenance::isInternal(const Value& root) const {
  if (const auto* parameter = dyn_cast<Argument>(&root)) {
    const unsigned index = parameter->getArgNo() - static_cast<unsigned>(Param::FirstPointer);
    return index >= item_.pointers.size() || item_.pointers[index].kind == PointerSource::Kind::GroupScratch;
  }
  const auto* load = dyn_cast<LoadInst>(&root);
  if (load == nullptr || movedVariable(root)) return false;
  APInt offset(64, 0);
  const Value* source =
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(), offset, true);
  const auto holdsIt = [&](const ArgInfo& argument) {
    return argument.kind == ArgKind::Value && (offset - argument.offset).ult(argument.size);
  };
  return source == param(*item_.function, Param::LaunchBlock) && none_of(kernel_.args, holdsIt);
}

Whereabouts Provenance::follow(Value* pointer) {
  if (const auto found = known_.find(pointer); found != known_.end()) return found->second;
  if (auto* phi = dyn_cast<PHINode>(pointer)) return followPhi(*phi);
  IRBuilder<> builder(pointer->getContext());
  if (auto* instruction = dyn_cast<Instruction>(pointer)) builder.SetInsertPoint(instruction);
  Whereabouts result;
  if (auto* step = dyn_cast<GEPOperator>(pointer)) {
    result = follow(step->getPointerOperand());
    // A constant's steps are constants, which need no place.
    Value* distance = emitGEPOffset(&builder, item_.function->getDataLayout(), step, /*NoAssumptions=*/true);
    result.fields[Offset] = builder.CreateAdd(distance, result[Offset]);
  } else if (isa<AddrSpaceCastOperator, FreezeInst>(pointer)) {
    result = follow(cast<User>(pointer)->getOperand(0));
  } else if (auto* select = dyn_cast<SelectInst>(pointer)) {
    const Whereabouts first = follow(select->getTrueValue());
    result = choose(builder, select->getCondition(), first, follow(select->getFalseValue()));
  } else {
    result = ofRoot(*pointer);
  }
  return known_[pointer] = result;
}

/// With one root, only the offset needs a phi.
Whereabouts Provenance::followPhi(PHINode& phi) {
  const SmallVector<Value*, 2> roots = rootsOf(&phi);
  Whereabouts result = roots.size() == 1 ? follow(roots.front()) : Whereabouts{};
  result.fields[Offset] = nullptr;
  IRBuilder<> builder(&phi);
  SmallVector<size_t, FieldCount> merged;
  for (auto [index, field] : enumerate(result.fields)) {
    if (field != nullptr) continue;
    field = builder.CreatePHI(builder.getInt64Ty(), phi.getNumIncomingValues());
    merged.push_back(index);
  }
  known_[&phi] = result;
  for (const auto [value, block] : zip(phi.incoming_values(), phi.blocks())) {
    const Whereabouts incoming = follow(value);
    for (const size_t index : merged) cast<PHINode>(result.fields[index])->addIncoming(incoming.fields[index], block);
  }
  return result;
}

Whereabouts Provenance::ofRoot(Value& root) {
  if (const auto* parameter = dyn_cast<Argument>(&root)) {
    const PointerSource& source = item_.pointers[parameter->getArgNo() - static_cast<unsigned>(Param::FirstPointer)];
    if (source.variable == nullptr) return ofArgument(source);
    return ofVariable(describe(*source.variable, CheckSpace::Local, source.offset));
  }
  if (const auto* variable = dyn_cast<AllocaInst>(&root)) {
    return ofVariable({variable->getName().split('.').first.str(), CheckSpace::Private,
                       *variable->getAllocationSize(variable->getDataLayout())});
  }
  if (const auto* constant = dyn_cast<GlobalVariable>(&root)) {
    return ofVariable(describe(*constant, CheckSpace::Constant, 0));
  }
  if (const std::optional<MovedVariable> moved = movedVariable(root)) {
    return ofVariable({sourceName(moved->symbol), CheckSpace::Global, moved->size, moved->offset}, -moved->offset);
  }
  return inObject(kNoObject, 0, 0, 0);
}

Whereabouts Provenance::ofArgument(const PointerSource& source) {
  const size_t index = std::ranges::find(kernel_.args, source.offset, &ArgInfo::offset) - kernel_.args.begin();
  IRBuilder<> builder(cast<Instruction>(context_));
  const LaunchReader launch{builder, param(*item_.function, Param::LaunchBlock)};
  const auto read = [&](size_t field) {
    return launch.read(builder.getInt64Ty(), argumentBoundsOffset(kernel_.launchBlockSize, index) + field);
  };
  Whereabouts result = inObject(index, 0, 0, 0);
  result.fields[Readable] = read(offsetof(ObjectBounds, readable));
  result.fields[Writable] = read(offsetof(ObjectBounds, writable));
  if (source.kind == PointerSource::Kind::Buffer) {
    Value* address = launch.read(builder.getInt64Ty(), source.offset);
    result.fields[Start] = builder.CreateSub(address, read(offsetof(ObjectBounds, begin)));
  }
  return result;
}

Whereabouts Provenance::ofVariable(CheckVariable variable, uint64_t offset) {
  std::vector<CheckVariable>& variables = traits_.variables;
  // Each function has its own root for a program-scope variable.
  const auto isSame = [&](const CheckVariable& other) {
    return variable.space == CheckSpace::Global && other.space == variable.space && other.offset == variable.offset;
  };
  const size_t index = find_if(variables, isSame) - variables.begin();
  const Whereabouts result = inObject(kernel_.args.size() + index, variable.size,
                                      variable.space == CheckSpace::Constant ? 0 : variable.size, offset);
  if (index == variables.size()) variables.push_back(std::move(variable));
  return result;
}

Whereabouts Provenance::inObject(uint64_t id, uint64_t readable, uint64_t writable, uint64_t offset) {
  IRBuilder<> builder(context_->getContext());
  return {{builder.getInt64(0), builder.getInt64(offset), builder.getInt64(readable), builder.getInt64(writable),
           builder.getInt64(id)}};
}

Whereabouts Provenance::lookUp(Value* pointer, Instruction& user) {
  IRBuilder<> builder(&user);
  const auto number = [&](Value* value) { return builder.CreatePtrToInt(value, builder.getInt64Ty()); };
  Value* address = number(pointer);
  Whereabouts found = inObject(kNoObject, 0, 0, 0);
  found.fields[Offset] = address;
  Value* origin = pointer;
  while (isa<GEPOperator, AddrSpaceCastOperator>(origin)) origin = cast<User>(origin)->getOperand(0);
  // An address that is in no object is blamed on the one that its last steps started from.
  for (Value* probe : {number(origin), address}) {
    for (Value* object : escaped_) {
      Whereabouts candidate = follow(object);
      candidate.fields[Offset] = builder.CreateSub(address, number(object));
      Value* holds = builder.CreateICmpULT(builder.CreateSub(probe, number(object)), candidate[Readable]);
      found = choose(builder, holds, candidate, found);
    }
  }
  found.address = address;
  if (pointer->getType()->getPointerAddressSpace() != kLocalSpace)
    askHost(found, number(allocationOrSelf(pointer)), user);
  return found;
}

void Provenance::askHost(Whereabouts& found, Value* probe, Instruction& user) {
  IRBuilder<> builder(&user);
  BasicBlock* before = user.getParent();
  Value* isUnknown = builder.CreateICmpEQ(found[Object], builder.getInt64(kNoObject));
  Instruction* end = SplitBlockAndInsertIfThen(isUnknown, &user, false);
  builder.SetInsertPoint(end);
  Value* bounds = builder.CreateCall(hostSearch(*user.getModule()), {context_, probe});
  const auto read = [&](size_t field) { return builder.CreateExtractElement(bounds, field / sizeof(uint64_t)); };
  const Whereabouts answer{{builder.getInt64(0), builder.CreateSub(found.address, read(offsetof(ObjectBounds, begin))),
                            read(offsetof(ObjectBounds, readable)), read(offsetof(ObjectBounds, writable)),
                            read(offsetof(ObjectBounds, id))}};
  builder.SetInsertPoint(&user);
  for (auto [own, hosts] : zip(found.fields, answer.fields)) {
    PHINode* either = builder.CreatePHI(builder.getInt64Ty(), 2);
    either->addIncoming(own, before);
    either->addIncoming(hosts, end->getParent());
    own = either;
  }
}

}  // namespace lockstep
