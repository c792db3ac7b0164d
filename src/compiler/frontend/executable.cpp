#include "compiler/frontend/executable.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/address_spaces.hpp"
#include "compiler/build_error.hpp"
#include "compiler/frontend/kernel_signature.hpp"
#include "compiler/frontend/lower_printf.hpp"
#include "compiler/frontend/math_intrinsics.hpp"
#include "compiler/frontend/program_globals.hpp"
#include "compiler/frontend/program_lifetime.hpp"
#include "compiler/frontend/reach.hpp"
#include "compiler/library/builtin_library.hpp"
#include "compiler/passes/host_imports.hpp"
#include "compiler/ti/link_for_dsp.hpp"

using namespace llvm;

namespace lockstep {
namespace {

/// Keeps LLVM from taking a program's `memcpy` or `sqrtf` for the C library's.
constexpr const char* kHiddenSuffix = ".cl";

void removeUnreached(Module& module) {
  GlobalSet roots;
  for (Function& function : module) {
    if (isKernel(function)) roots.insert(&function);
  }
  // An unused variable still counts towards CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE.
  for (GlobalVariable& variable : module.globals()) {
    if (isMutableProgramVariable(&variable)) roots.insert(&variable);
  }
  const GlobalSet reached = reachableFrom(std::move(roots));
  SmallVector<GlobalValue*> unreached;
  for (GlobalValue& value : module.global_values()) {
    if (!reached.contains(&value)) unreached.push_back(&value);
  }
  for (GlobalValue* value : unreached) {
    value->replaceAllUsesWith(PoisonValue::get(value->getType()));
    value->eraseFromParent();
  }
}

void checkAllDefined(const Module& module) {
  std::vector<std::string> undefined;
  for (const GlobalValue& value : module.global_values()) {
    if (!value.isDeclaration() || value.getName() == "printf" || isProvidedByDevice(value.getName())) continue;
    if (isHostImport(value)) continue;
    undefined.push_back((isa<Function>(value) ? "undefined function " : "undefined variable ") + quotedName(value));
  }
  if (!undefined.empty()) throw BuildError(join(undefined, "\nerror: "));
}

/// Clang lets `long double` through, whose arithmetic would need a C runtime.
void checkFloatTypes(const Module& module) {
  const auto isUnsupported = [](const Value* value) { return value->getType()->getScalarType()->isFP128Ty(); };
  for (const Function& function : module) {
    for (const Instruction& instruction : instructions(function)) {
      if (isa<FPExtInst, FPTruncInst, BinaryOperator>(instruction) &&
          (isUnsupported(&instruction) || isUnsupported(instruction.getOperand(0)))) {
        throw BuildError(quotedName(function) + " computes in a floating-point type wider than double");
      }
    }
  }
}

/// Follows every chain of calls, refusing those that cannot be inlined.
class CallChains {
 public:
  /// The private memory of `function` and of its deepest chain of callees.
  uint64_t privateBytes(const Function& function) {
    if (const auto [known, first] = bytes_.try_emplace(&function, kOnChain); !first) {
      if (known->second == kOnChain)
        throw BuildError(quotedName(function) + " is recursive, which a kernel and all that it calls must not be");
      return known->second;
    }
    uint64_t own = 0;
    uint64_t deepest = 0;
    for (const Instruction& instruction : instructions(function)) {
      if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
        own += sizeOf(*variable);
      } else if (const auto* call = dyn_cast<CallBase>(&instruction)) {
        deepest = std::max(deepest, calleeBytes(*call));
      }
    }
    return bytes_[&function] = own + deepest;
  }

 private:
  static constexpr uint64_t kOnChain = UINT64_MAX;

  static uint64_t sizeOf(const AllocaInst& variable) {
    if (const auto size = variable.getAllocationSize(variable.getDataLayout())) return *size;
    throw BuildError(quotedName(*variable.getFunction()) + " allocates private memory of no fixed size");
  }

  uint64_t calleeBytes(const CallBase& call) {
    if (const Function* callee = call.getCalledFunction()) return privateBytes(*callee);
    const std::string caller = quotedName(*call.getFunction());
    const Value& target = *call.getCalledOperand();
    if (isa<InlineAsm>(target)) return 0;
    if (!isa<Function>(target)) throw BuildError(caller + " calls through a pointer, which OpenCL C forbids");
    throw BuildError(caller + " calls " + quotedName(target) + " with other types than it is defined with");
  }

  DenseMap<const Function*, uint64_t> bytes_;
};

uint64_t staticLocalBytes(Function& kernel) {
  GlobalSet self;
  self.insert(&kernel);
  uint64_t bytes = 0;
  for (const GlobalValue* value : reachableFrom(std::move(self))) {
    if (value->getAddressSpace() != kLocalSpace) continue;
    const auto& variable = cast<GlobalVariable>(*value);
    bytes = alignTo(bytes, variable.getAlign().valueOrOne()) +
            kernel.getDataLayout().getTypeAllocSize(variable.getValueType());
  }
  return bytes;
}

void checkLimit(const Function& kernel, const char* memory, uint64_t bytes, uint64_t limit) {
  if (bytes <= limit) return;
  throw BuildError("kernel " + quotedName(kernel) + " needs " + std::to_string(bytes) + " bytes of " + memory +
                   " memory, and the device has " + std::to_string(limit));
}

void checkSubGroupSize(const Function& kernel, uint32_t size, const DeviceDialect& dialect) {
  if (size == 0 || is_contained(dialect.subGroupSizes, size)) return;
  std::string offered;
  for (const uint32_t other : dialect.subGroupSizes) offered += (offered.empty() ? "" : ", ") + std::to_string(other);
  throw BuildError("kernel " + quotedName(kernel) + " requires sub-groups of " + std::to_string(size) +
                   " work-items, and the device has " + (offered.empty() ? "none" : "those of " + offered));
}

std::vector<KernelInfo> describeKernels(Module& module, const DeviceDialect& dialect) {
  std::vector<KernelInfo> kernels;
  CallChains chains;
  for (Function& function : module) {
    if (!isKernel(function)) continue;
    KernelInfo& kernel = kernels.emplace_back(describeSignature(function));
    kernel.privateBytes = chains.privateBytes(function);
    kernel.staticLocalBytes = staticLocalBytes(function);
    if (dialect.tiDsp) describeForDsp(module, kernel);
    checkSubGroupSize(function, kernel.requiredSubGroupSize, dialect);
    checkLimit(function, "private", kernel.privateBytes, dialect.maxPrivateBytes);
    checkLimit(function, "local", kernel.staticLocalBytes, dialect.maxLocalBytes);
  }
  return kernels;
}

/// Describes a kernel that the application does not see, and takes it out of `kernels` if it is there.
std::optional<KernelInfo> setApart(std::vector<KernelInfo>& kernels, const Function* kernel) {
  if (kernel == nullptr) return std::nullopt;
  const auto listed = std::ranges::find(kernels, kernel->getName().str(), &KernelInfo::name);
  if (listed == kernels.end()) return describeSignature(*kernel);
  KernelInfo info = std::move(*listed);
  kernels.erase(listed);
  return info;
}

void hideAllButKernels(Module& module) {
  for (GlobalObject& object : module.global_objects()) object.setComdat(nullptr);
  for (GlobalValue& value : module.global_values()) {
    const auto* function = dyn_cast<Function>(&value);
    if (value.isDeclaration()) continue;
    if (function != nullptr && isKernel(*function)) {
      value.setLinkage(GlobalValue::ExternalLinkage);
      continue;
    }
    value.setLinkage(GlobalValue::InternalLinkage);
    value.setName(value.getName().str() + kHiddenSuffix);
  }
}

}  // namespace

bool isBuiltin(const Value& function) {
  return function.getName().starts_with("_Z") && !function.getName().contains(kHiddenSuffix);
}

std::string quotedName(const Value& value) {
  StringRef name = value.getName();
  name.consume_front(kKernelBodyPrefix);
  name.consume_back(kHiddenSuffix);
  return "'" + demangle(name) + "'";
}

void refuseInlineAssembly(const Module& module) {
  for (const Function& function : module) {
    for (const Instruction& instruction : instructions(function)) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      if (call == nullptr || !call->isInlineAsm()) continue;
      throw BuildError(quotedName(function) + " has inline assembly, which the device does not support");
    }
  }
}

ProgramInfo makeExecutable(Module& module, const DeviceDialect& dialect) {
  if (!dialect.tiDsp) gatherConstructors(module);
  removeUnreached(module);
  if (dialect.tiDsp) {
    linkForDsp(module, dialect);
    removeUnreached(module);
  }
  callBuiltinsForMath(module);
  checkFloatTypes(module);
  checkAllDefined(module);
  if (!dialect.inlinePtx) refuseInlineAssembly(module);
  ProgramInfo info{.kernels = describeKernels(module, dialect)};
  lowerPrintf(module, info);
  info.globalVariableBytes = moveProgramGlobals(module, dialect.maxGlobalVariableBytes);
  info.initializer = setApart(info.kernels, module.getFunction(kInitializerKernel));
  info.finalizer = setApart(info.kernels, module.getFunction(kFinalizerKernel));
  hideAllButKernels(module);
  return info;
}

}  // namespace lockstep
