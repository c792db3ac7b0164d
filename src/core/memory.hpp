// Memory objects. Each is a range of a Storage: its own, or that of the object it is a view of.
#pragma once

#include <optional>
#include <vector>

#include "core/storage.hpp"

namespace lockstep {

/// What the application said when it made a memory object.
struct MemorySpec {
  cl_mem_flags flags = 0;  ///< with what a view inherits
  void* hostPointer = nullptr;
  std::vector<cl_mem_properties> propertyList;
};

class Memory : public ApiObject<cl_mem, ObjectKind::Memory, CL_INVALID_MEM_OBJECT> {
 public:
  using Base = Memory;

  ~Memory() override;

  Context& context() const { return *context_; }
  const Context* owningContext() const override { return context_.get(); }
  cl_mem_object_type type() const { return type_; }
  bool isBuffer() const { return type_ == CL_MEM_OBJECT_BUFFER; }
  cl_mem_flags flags() const { return spec_.flags; }
  size_t size() const { return size_; }
  /// Null unless the object has CL_MEM_USE_HOST_PTR.
  void* hostPointer() const { return spec_.hostPointer; }
  const std::vector<cl_mem_properties>& propertyList() const { return spec_.propertyList; }
  /// The object that this is a view of, or null.
  Memory* parent() const { return parent_.get(); }
  /// Two objects share bytes if they have the same storage and their ranges in it meet.
  Storage& storage() const { return *storage_; }
  size_t storageOffset() const { return storageOffset_; }

  /// The address that kernels on `device` use. It never changes, but a command has to acquire() the contents.
  Address address(Device& device) const { return storage_->address(device.memory()) + storageOffset_; }
  /// Brings the contents to the stream's device, and returns their address there.
  Address acquire(Stream& stream, Access access) const {
    return storage_->acquire(stream.device().memory(), access) + storageOffset_;
  }
  /// The same two for the host.
  Address hostAddress() const;
  Address acquireOnHost(Access access) const;

  OpenMappings& mappings() const { return mappings_; }
  DestructorCallbacks& destructorCallbacks() { return destructorCallbacks_; }
  /// Expires with this object.
  std::weak_ptr<const void> life() const { return life_; }

 protected:
  /// An object with storage of its own. The subclass copies the contents for CL_MEM_COPY_HOST_PTR.
  Memory(Context& context, cl_mem_object_type type, size_t size, MemorySpec spec);
  /// A view of `parent`.
  Memory(Memory& parent, size_t offset, cl_mem_object_type type, size_t size, MemorySpec spec);

 private:
  Ref<Context> context_;
  Ref<Memory> parent_;
  cl_mem_object_type type_;
  size_t size_;
  MemorySpec spec_;
  std::unique_ptr<Allocation> onChip_;  ///< serves as the host's copy, for CL_MEM_USE_MSMC_TI
  std::optional<Storage> ownStorage_;
  std::shared_ptr<Storage> svmStorage_;  ///< in its place, for an object over mirrored shared virtual memory
  Storage* storage_ = nullptr;
  size_t storageOffset_ = 0;
  mutable OpenMappings mappings_;
  DestructorCallbacks destructorCallbacks_;
  std::shared_ptr<const void> life_ = std::make_shared<char>();
};

class Buffer final : public Memory {
 public:
  static bool includes(const Memory& memory) { return memory.isBuffer(); }

  Buffer(Context& context, size_t size, const MemorySpec& spec);
  Buffer(Buffer& parent, const cl_buffer_region& region, cl_mem_flags flags);

  bool isSubBuffer() const { return parent() != nullptr; }

 private:
  std::shared_ptr<const void> known_;  ///< to the checker
};

}  // namespace lockstep
