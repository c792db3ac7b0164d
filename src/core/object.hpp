// What every OpenCL object shares: the handle that the application sees, and the reference counts.
#pragma once

#include <atomic>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "core/opencl.hpp"

namespace lockstep {

class Context;

/// The values are unlikely to be found in memory by chance.
enum class ObjectKind : uint32_t {
  Destroyed = 0,
  Platform = 0x4C4B5301,
  Device,
  Context,
  Queue,
  Event,
  Memory,
  Sampler,
  Program,
  Kernel,
};

const char* nameOf(ObjectKind kind);

/// The ICD dispatch table; defined in api/dispatch.cpp.
extern const void* const kDispatchTable;

/// What a cl_* handle points to. The loader requires the dispatch table to come first.
struct Handle {
  const void* dispatch;
  std::atomic<ObjectKind> kind;
};

/// Lives while the application or a Ref holds it. The two are counted apart, so that queries report the application's
/// count alone and one release too many cannot take an object from under a running command.
class Object : public Handle {
 public:
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  /// The object behind a handle, or null if that is null, foreign or destroyed.
  static Object* fromHandle(const void* handle) {
    auto* base = static_cast<Handle*>(const_cast<void*>(handle));
    const bool ours = base != nullptr && base->dispatch == kDispatchTable && base->kind != ObjectKind::Destroyed;
    return ours ? static_cast<Object*>(base) : nullptr;
  }

  cl_uint applicationRefs() const { return counts_.load(std::memory_order_relaxed) / kApplicationRef; }
  void retainForApplication();
  /// False, and no change, if the application holds no reference.
  [[nodiscard]] bool releaseForApplication();

  /// The context whose callback hears of refused calls on this object, if there is one.
  virtual const Context* owningContext() const { return nullptr; }

 protected:
  explicit Object(ObjectKind objectKind) : Handle{kDispatchTable, objectKind} {}
  virtual ~Object() { kind.store(ObjectKind::Destroyed, std::memory_order_relaxed); }

 private:
  template <class T>
  friend class Ref;

  static constexpr uint64_t kApplicationRef = uint64_t{1} << 32;

  void retain() const { counts_.fetch_add(1, std::memory_order_relaxed); }
  void release() const {
    if (counts_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  /// Both counts share a word, so exactly one thread sees them reach zero.
  mutable std::atomic<uint64_t> counts_{0};
};

/// The base of the objects behind one handle type. `InvalidCode` is the error for a handle that is not one of them.
template <class HandleT, ObjectKind Kind, cl_int InvalidCode>
class ApiObject : public Object {
 public:
  using HandleType = HandleT;
  static constexpr ObjectKind kKind = Kind;
  static constexpr cl_int kInvalidCode = InvalidCode;

  HandleT handle() const { return reinterpret_cast<HandleT>(const_cast<Handle*>(static_cast<const Handle*>(this))); }

 protected:
  ApiObject() : Object(Kind) {}
};

/// The library's own hold on an object.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_ != nullptr) object_->retain();
  }
  Ref(T& object) : Ref(&object) {}
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  template <class U>
    requires std::is_convertible_v<U*, T*>
  Ref(Ref<U> other) : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }
  bool operator==(const Ref&) const = default;

 private:
  template <class U>
  friend class Ref;

  T* object_ = nullptr;
};

template <class T, class... Args>
Ref<T> make(Args&&... args) {
  return Ref<T>(new T(std::forward<Args>(args)...));
}

}  // namespace lockstep
