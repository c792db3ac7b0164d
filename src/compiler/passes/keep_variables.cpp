#include "compiler/passes/keep_variables.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/debug_info.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Takes a variable's address, so that no pass promotes it. Its metadata has the description and the expression.
constexpr StringLiteral kPinPrimitive = "__ls_pin_variable";
constexpr StringLiteral kPinMetadata = "lockstep.variable";
/// Stands for a return, which inlining removes.
constexpr StringLiteral kReturnPrimitive = "__ls_mark_return";
constexpr StringLiteral kTablePrimitive = "__ls_variable_table";

/// Clang starts each expression with the number of an address space, a swap, and DW_OP_xderef.
ArrayRef<uint64_t> withoutAddressSpace(ArrayRef<uint64_t> operations) {
  constexpr size_t kLength = 4;
  const bool hasSpace = operations.size() >= kLength && operations[kLength - 1] == dwarf::DW_OP_xderef;
  return hasSpace ? operations.drop_front(kLength) : operations;
}

void pinVariables(Function& function) {
  SmallPtrSet<const Value*, 16> addresses;
  for (Instruction& instruction : instructions(function)) {
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      Value* address = record.isDbgDeclare() ? record.getAddress() : nullptr;
      if (address != nullptr && !isa<UndefValue>(address)) {
        IRBuilder<> builder(&instruction);
        builder.SetCurrentDebugLocation(record.getDebugLoc());
        const FunctionCallee pin =
            function.getParent()->getOrInsertFunction(kPinPrimitive, builder.getVoidTy(), builder.getPtrTy());
        builder.CreateCall(pin, builder.CreateAddrSpaceCast(address, builder.getPtrTy()))
            ->setMetadata(kPinMetadata,
                          MDNode::get(function.getContext(), {record.getVariable(), record.getExpression()}));
        if (auto* variable = dyn_cast<AllocaInst>(address))
          variable->setMetadata(kStaysVolatileMetadata, MDNode::get(function.getContext(), {}));
        addresses.insert(address);
      }
    }
  }
  for (Instruction& instruction : instructions(function)) {
    if (isa<ReturnInst>(instruction) && instruction.getDebugLoc()) {
      IRBuilder<> builder(&instruction);
      builder.CreateCall(function.getParent()->getOrInsertFunction(kReturnPrimitive, builder.getVoidTy()));
    }
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    if (pointer != nullptr && addresses.contains(getUnderlyingObject(pointer))) {
      if (auto* load = dyn_cast<LoadInst>(&instruction)) load->setVolatile(true);
      if (auto* store = dyn_cast<StoreInst>(&instruction)) store->setVolatile(true);
    }
  }
}

/// A location at the start of each function that a backtrace can show.
SmallVector<DILocation*, 0> framesOf(Function& kernel) {
  SetVector<DILocation*> frames;
  for (const Instruction& instruction : instructions(kernel)) {
    for (const DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
      DISubprogram* function = at->getScope()->getSubprogram();
      frames.insert(DILocation::get(kernel.getContext(), function->getLine(), 0, function, at->getInlinedAt()));
    }
  }
  return frames.takeVector();
}

DILocalVariable* variableIn(const DILocation& frame, StringRef name, DIType* type) {
  return DILocalVariable::get(frame.getContext(), frame.getScope(), name, frame.getFile(), frame.getLine(), type,
                              /*Arg=*/0, DINode::FlagZero, /*AlignInBits=*/0, /*Annotations=*/nullptr);
}

DIType* idsType(Module& module) {
  constexpr unsigned kBits = 64;
  DIBuilder builder(module);
  return builder.createArrayType(uint64_t{3} * kBits, kBits,
                                 builder.createBasicType("size_t", kBits, dwarf::DW_ATE_unsigned),
                                 builder.getOrCreateArray(builder.getOrCreateSubrange(0, 3)));
}

}  // namespace

VariableKeeper::VariableKeeper(Module& module) {
  for (Function& function : module) pinVariables(function);
}

uint64_t VariableKeeper::addEntry(IRBuilder<>& builder, Value* table, Value* value) {
  builder.CreateStore(value, builder.CreatePtrAdd(table, builder.getInt64(tableBytes_)), /*isVolatile=*/true);
  return std::exchange(tableBytes_, tableBytes_ + sizeof(uint64_t));
}

void VariableKeeper::addIds(IRBuilder<>& builder, Value* table, ArrayRef<DILocation*> frames) {
  Module& module = *builder.GetInsertBlock()->getModule();
  for (const std::string name : {"global_id", "local_id", "group_id"}) {
    const FunctionCallee id = module.getOrInsertFunction("__ls_" + name, builder.getInt64Ty(), builder.getInt32Ty());
    const uint64_t first = tableBytes_;
    for (unsigned dim = 0; dim < 3; ++dim) addEntry(builder, table, builder.CreateCall(id, builder.getInt32(dim)));
    for (DILocation* frame : frames) {
      variables_.push_back(
          {variableIn(*frame, "__" + name, idsType(module)), frame, {dwarf::DW_OP_plus_uconst, first}});
    }
  }
}

/// Clang describes local memory as static variables, but each thread has its own.
void VariableKeeper::addLocalMemory(IRBuilder<>& builder, Value* table, ArrayRef<DILocation*> frames) {
  for (GlobalVariable& memory : builder.GetInsertBlock()->getModule()->globals()) {
    const auto* attached = cast_or_null<DIGlobalVariableExpression>(memory.getMetadata(LLVMContext::MD_dbg));
    if (memory.getAddressSpace() != kLocalSpace || attached == nullptr) continue;
    const DIGlobalVariable& described = *attached->getVariable();
    const auto* scope = dyn_cast_or_null<DILocalScope>(described.getScope());
    const uint64_t entry = addEntry(builder, table, &memory);
    for (DILocation* frame : frames) {
      if (scope == nullptr || frame->getScope() != scope->getSubprogram()) continue;
      variables_.push_back({variableIn(*frame, described.getName(), described.getType()),
                            frame,
                            {dwarf::DW_OP_plus_uconst, entry, dwarf::DW_OP_deref}});
    }
  }
}

/// Barriers and returns leave no code, so a debugger could not stop on their lines.
void VariableKeeper::addStops(Function& kernel, Value* table) {
  const uint64_t unread = std::exchange(tableBytes_, tableBytes_ + sizeof(uint64_t));
  const auto addStop = [&](CallInst& call) {
    IRBuilder<> builder(&call);
    builder.CreateStore(builder.getInt8(0), builder.CreatePtrAdd(table, builder.getInt64(unread)), /*isVolatile=*/true);
  };
  for (CallInst* barrier : callsTo(kernel, kBarrierPrimitive)) addStop(*barrier);
  for (CallInst* mark : callsTo(kernel, kReturnPrimitive)) {
    addStop(*mark);
    mark->eraseFromParent();
  }
}

void VariableKeeper::fillTable(Function& kernel) {
  const SmallVector<DILocation*, 0> frames = framesOf(kernel);
  BasicBlock& entry = kernel.getEntryBlock();
  // Inlining has put the variables first.
  IRBuilder<> start(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  Value* table = start.CreateCall(kernel.getParent()->getOrInsertFunction(kTablePrimitive, start.getPtrTy()));
  addIds(start, table, frames);
  addLocalMemory(start, table, frames);
  const SmallVector<CallInst*> pins = callsTo(kernel, kPinPrimitive);
  for (CallInst* pin : pins) {
    const MDNode& described = *pin->getMetadata(kPinMetadata);
    Value* address = pin->getArgOperand(0);
    // A variable is in scope, and so may be printed, before its declaration has run.
    const auto* variable = dyn_cast<AllocaInst>(address);
    const bool isReady =
        variable != nullptr && variable->getParent() == &entry && variable->comesBefore(cast<Instruction>(table));
    IRBuilder<> here(pin->getParent(), pin->getIterator());
    Variable& kept = variables_.emplace_back(cast<DILocalVariable>(described.getOperand(0)), pin->getDebugLoc());
    kept.path = {dwarf::DW_OP_plus_uconst, addEntry(isReady ? start : here, table, address), dwarf::DW_OP_deref};
    append_range(kept.path, withoutAddressSpace(cast<DIExpression>(described.getOperand(1))->getElements()));
  }
  for (CallInst* pin : pins) pin->eraseFromParent();
  addStops(kernel, table);
}

void VariableKeeper::placeTable(Function& item, ItemMemory& memory) {
  tablePlace_ = memory.allocate(tableBytes_, Align(sizeof(uint64_t)));
  replaceCalls(item, kTablePrimitive, [&](CallInst& call) {
    IRBuilder<> builder(&call);
    return ItemMemory::address(builder, tablePlace_, tableBytes_);
  });
}

void VariableKeeper::describe(Function& region) const {
  BasicBlock& entry = region.getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  AllocaInst* table = builder.CreateAlloca(builder.getPtrTy());
  StoreInst* store =
      builder.CreateStore(ItemMemory::address(builder, tablePlace_, tableBytes_), table, /*isVolatile=*/true);
  for (const auto& [description, location, path] : variables_) {
    SmallVector<uint64_t, 8> operations{dwarf::DW_OP_deref};
    append_range(operations, path);
    entry.insertDbgRecordBefore(DbgVariableRecord::createDVRDeclare(
                                    table, description, DIExpression::get(region.getContext(), operations), location),
                                store->getIterator());
  }
}

}  // namespace lockstep
