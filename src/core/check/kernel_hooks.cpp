#include "core/check/kernel_hooks.hpp"

#include "core/check/checked_call.hpp"
#include "core/check/shadow/thread_shadow.hpp"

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

uint64_t onWatched(void* context) noexcept {
  return callOf(context).shadow().watched();
}

void onEnter(void* context, uint64_t x, uint64_t y, uint64_t z, uint64_t arena, uint64_t variableBytes,
             uint32_t /*active*/, const LaneRow* /*rows*/) noexcept {
  callOf(context).shadow().enter({x, y, z}, arena, variableBytes);
}

void onAccess(void* context, uint32_t site, uint32_t mode, uint64_t size, uint32_t active,
              const LaneRow* rows) noexcept {
  callOf(context).shadow().access(site, mode, size, active, rows);
}

void onArrive(void* context, uint32_t site, uint32_t active, const LaneRow* rows) noexcept {
  callOf(context).shadow().arrive(site, active, rows);
}

void onResume(void* context, uint32_t active, const LaneRow* /*rows*/) noexcept {
  callOf(context).shadow().resume(active);
}

void onSubGroupBarrier(void* context, uint32_t active, const LaneRow* rows) noexcept {
  callOf(context).shadow().passSubGroupBarrier(active, rows);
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
  if (name == kCheckWatched) return as<CheckWatchedHook>(onWatched);
  if (name == kCheckEnter) return as<CheckEnterHook>(onEnter);
  if (name == kCheckAccess) return as<CheckAccessHook>(onAccess);
  if (name == kCheckArrive) return as<CheckArriveHook>(onArrive);
  if (name == kCheckResume) return as<CheckResumeHook>(onResume);
  if (name == kCheckSubGroupBarrier) return as<CheckSubGroupHook>(onSubGroupBarrier);
  return nullptr;
}

}  // namespace lockstep
