// What the core asks of a device: a description, memory, and streams that do the work of commands.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/object.hpp"
#include "protocol/launch_block.hpp"

namespace lockstep {

class Device;
class DeviceKernel;
class Task;
struct DeviceDialect;
struct KernelSource;

/// What the queues of every device can do.
inline constexpr cl_command_queue_properties kHostQueueProperties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;

/// The same in every process that gives the same name.
Uuid uuidFromName(std::string_view name);

/// The facts in which devices differ. api/device_info.cpp has those that they share.
struct DeviceDescription {
  bool hasFeature(std::string_view feature) const;
  bool hasExtension(std::string_view extension) const;

  cl_device_type type = 0;
  std::string name;
  std::string vendor;
  cl_uint vendorId = 0;
  Uuid uuid{};
  cl_version version = 0;  ///< of OpenCL
  cl_uint computeUnits = 0;
  cl_uint clockMegahertz = 0;
  cl_uint nativeVectorBytes = 0;
  cl_device_integer_dot_product_acceleration_properties_khr dotProducts{};
  cl_ulong globalMemoryBytes = 0;
  cl_ulong maxAllocationBytes = 0;
  cl_ulong onChipMemoryBytes = 0;  ///< that the compute units share; a device that has some answers TI's queries
  cl_ulong cacheBytes = 0;
  cl_uint cacheLineBytes = 0;
  cl_ulong localMemoryBytes = 0;
  cl_device_local_mem_type localMemoryType = CL_GLOBAL;
  cl_ulong maxConstantBufferBytes = 0;
  cl_uint maxConstantArguments = 0;
  size_t maxGlobalVariableBytes = 0;
  size_t maxParameterBytes = 0;
  size_t printfBufferBytes = 0;
  size_t maxGroupSize = 0;
  size_t maxGroupDepth = 0;  ///< work-items along z
  cl_uint subGroupSize = 0;
  size_t maxImageSize2d = 0;  ///< pixels along an edge; 0 if it has no images
  size_t maxImageSize3d = 0;
  size_t maxImageArraySize = 0;
  size_t maxImageBufferSize = 0;
  cl_device_svm_capabilities svmCapabilities = 0;
  cl_command_queue_properties queueProperties = kHostQueueProperties;
  bool prints = false;  ///< it supplies its kernels' printf buffers, and prints them
  bool sharesHostMemory = false;
  bool runsNativeKernels = false;
  bool partitions = false;
  bool correctsErrors = false;
  std::vector<cl_name_version> extensions;
  std::vector<cl_name_version> languageFeatures;
};

/// Adds what the dialect decides, and the limits that come from the code that all devices share.
DeviceDescription completeDescription(DeviceDescription description, const DeviceDialect& dialect);

/// In the host's memory or in a device's own.
using Address = std::byte*;

/// A block of memory, freed on destruction.
class Allocation {
 public:
  virtual ~Allocation() = default;
  virtual Address address() const = 0;
};

/// The corner of a box of bytes, and the distances between its rows and its slices.
struct Pitched {
  Address address = nullptr;
  size_t rowPitch = 0;
  size_t slicePitch = 0;
  /// Whether it lies in the memory of the space or stream that it is given to, rather than in the application's. The
  /// address cannot tell: shared virtual memory has the same one on both sides.
  bool isOnDevice = false;

  /// Whether a box of `size` is one run of bytes.
  bool hasNoGaps(const Extent& size) const {
    return (size[1] == 1 || rowPitch == size[0]) && (size[2] == 1 || slicePitch == size[0] * size[1]);
  }
  /// The box whose corner is at that byte, row and slice of this one.
  Pitched from(const Extent& corner) const {
    return {address + corner[0] + corner[1] * rowPitch + corner[2] * slicePitch, rowPitch, slicePitch, isOnDevice};
  }
};

/// The host's memory, or a device's own.
class MemorySpace {
 public:
  /// Aligned to kMaxTypeAlignment, with slack on both sides. Throws CL_MEM_OBJECT_ALLOCATION_FAILURE.
  virtual std::unique_ptr<Allocation> allocate(size_t bytes) = 0;
  /// The same, with a block of the host's memory at the same address. The devices of `users` can all reach this one.
  virtual std::unique_ptr<Allocation> allocateMirrored(size_t bytes, std::span<MemorySpace* const> /*users*/) {
    return allocate(bytes);
  }
  /// Copies between this space and the host's, either way, and returns when that is done.
  virtual void transfer(Pitched to, Pitched from, const Extent& size) = 0;

 protected:
  ~MemorySpace() = default;
};

/// A small, fast memory. Its bytes outlast the blocks.
class OnChipMemory {
 public:
  /// Aligned to kMaxTypeAlignment. Throws CL_MEM_OBJECT_ALLOCATION_FAILURE.
  virtual std::unique_ptr<Allocation> allocate(size_t bytes) = 0;
  virtual size_t largestFreeBytes() const = 0;

 protected:
  ~OnChipMemory() = default;
};

/// Hears that a stream has reached a mark.
class Completion {
 public:
  /// `failure` is null if all went well.
  virtual void complete(const Error* failure) noexcept = 0;

 protected:
  ~Completion() = default;
};

/// Times a stream's operations where they take effect.
class Stopwatch {
 public:
  /// By nowNanoseconds().
  struct Interval {
    uint64_t begin = 0;
    uint64_t end = 0;
  };

  virtual ~Stopwatch() = default;
  /// An operation of the stream.
  virtual void stop() = 0;
  /// Call it once the stop has taken effect.
  virtual Interval read() const noexcept = 0;
};

/// Does the work of one queue's commands. Operations take effect in the order of the calls, which may return earlier,
/// though not before they are done with the host's memory.
/// An out-of-order queue calls from several threads at once. A `size` is bytes per row, rows and slices.
class Stream {
 public:
  /// A place among the operations.
  using Mark = uint64_t;
  static constexpr Mark kCaughtUp = 0;

  explicit Stream(Device& device) : device_(device) {}
  virtual ~Stream() = default;
  Device& device() const { return device_; }

  virtual void copy(Pitched to, Pitched from, const Extent& size) = 0;
  /// The pattern's size is a power of two up to 128, and divides a row.
  virtual void fill(Pitched to, const Extent& size, std::span<const std::byte> pattern) = 0;
  /// Whether a copy or fill with these sides returns within a few microseconds.
  virtual bool isBrief(const Extent& size, bool toDevice, bool fromDevice) const = 0;

  // The rest is for streams whose calls do return earlier.

  /// Waits until all operations so far have taken effect.
  virtual void drain() {}
  /// Tells the completions that are due. Returns the place behind all operations so far, or kCaughtUp.
  virtual Mark mark() { return kCaughtUp; }
  /// Unless it `isUrgent`, `completion` may hear only once later operations have taken effect too.
  virtual void completeAt(Mark /*mark*/, Completion& /*completion*/, bool /*isUrgent*/) noexcept {}
  /// Waits for the mark, and tells the completions that are due.
  virtual void await(Mark /*mark*/) noexcept {}
  /// Null if the host's clock will do.
  virtual std::unique_ptr<Stopwatch> startStopwatch() { return nullptr; }

 private:
  Device& device_;
};

class Device : public ApiObject<cl_device_id, ObjectKind::Device, CL_INVALID_DEVICE> {
 public:
  /// How a sub-device came to be.
  struct Partition {
    Ref<Device> parent;
    cl_uint firstUnit = 0;  ///< among the parent's
    cl_uint computeUnits = 0;
    std::vector<cl_device_partition_property> properties;
  };

  const DeviceDescription& description() const { return description_; }
  /// Null for a root device, which lives as long as the process.
  Device* parent() const { return partition_.parent.get(); }
  Device& root() { return parent() != nullptr ? parent()->root() : *this; }
  const std::vector<cl_device_partition_property>& partitionProperties() const { return partition_.properties; }
  cl_uint maxSubDevices() const {
    return description_.partitions && description_.computeUnits > 1 ? description_.computeUnits : 0;
  }

  virtual MemorySpace& memory() = 0;
  /// Null unless the description has on-chip memory, which the host can address too.
  virtual OnChipMemory* onChipMemory() { return nullptr; }
  virtual std::unique_ptr<Stream> createStream() = 0;
  virtual DeviceDialect dialect() const = 0;
  /// See core/device_program.hpp. Called only on a root device.
  virtual std::unique_ptr<DeviceKernel> loadKernel(const KernelSource& source) = 0;
  /// Lets a device run a launch's command on a thread of its own. If it does, the caller must not touch it again.
  virtual bool adoptLaunch(Task& /*command*/) noexcept { return false; }
  /// Called only if the description says that the device partitions.
  virtual Ref<Device> createSubDevice(Partition partition) = 0;

 protected:
  explicit Device(DeviceDescription description) : description_(std::move(description)) {}
  explicit Device(Partition partition)
      : description_(partition.parent->description()), partition_(std::move(partition)) {
    description_.computeUnits = partition_.computeUnits;
  }

 private:
  DeviceDescription description_;
  Partition partition_;
};

}  // namespace lockstep
