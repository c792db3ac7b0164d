#include "core/check/kernel_hooks.hpp"

#include "core/check/checked_call.hpp"

namespace lockstep {
namespace {

CheckedCall& callOf(void* context) {
  return *static_cast<CheckedCall*>(context);
}

void onFault(void* context, uint32_t site, uint32_t id, int64_t offset, uint64_t size, uint64_t x, uint64_t y,
             uint64_t z) noexcept {
  const CheckedCall& call = callOf(context);
  const FaultAccess access = call.accessAt(site, {x, y, z});
  const CheckedObject object = call.objectOf(id);
  const auto refusal = refusalOf(object, offset, size, isRead(access.site->kind), isWrite(access.site->kind));
  call.launch().report({refusal.value_or(FaultKind::Misaligned), access, {}, object, offset, size});
}

void onImageFault(void* context, uint32_t site, uint32_t argument, int32_t column, int32_t row, int32_t slice,
                  uint64_t x, uint64_t y, uint64_t z) noexcept {
  const CheckedCall& call = callOf(context);
  call.launch().report({.kind = FaultKind::ImageOutOfBounds,
                        .access = call.accessAt(site, {x, y, z}),
                        .object = call.objectOf(argument),
                        .pixel = {column, row, slice}});
}

void onCall(void* context, uint32_t site, uint64_t x, uint64_t y, uint64_t z) noexcept {
  const CheckedCall& call = callOf(context);
  call.device()->beginService(call.accessAt(site, {x, y, z}));
}

void onCallPointer(void* context, uint32_t argument, uint32_t object, int64_t offset) noexcept {
  callOf(context).device()->notePointer(argument, object, offset);
}

const ObjectBounds* onFind(void* context, uint64_t address) noexcept {
  return &callOf(context).find(address);
}

/// Compiles only if `hook` has the type that the protocol gives.
template <class Hook>
void* as(Hook hook) {
  return reinterpret_cast<void*>(hook);
}

}  // namespace

void* findCheckHook(std::string_view name) {
  if (name == kCheckFault) return as<CheckFaultHook>(onFault);
  if (name == kCheckImageFault) return as<CheckImageFaultHook>(onImageFault);
  if (name == kCheckCall) return as<CheckCallHook>(onCall);
  if (name == kCheckCallPointer) return as<CheckCallPointerHook>(onCallPointer);
  if (name == kCheckFind) return as<CheckFindHook>(onFind);
  return nullptr;
}

}  // namespace lockstep
