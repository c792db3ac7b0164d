#include <bit>

#include "api/checks.hpp"
#include "api/memory.hpp"

namespace lockstep {
namespace {

constexpr cl_mem_flags kKernelAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags kHostAccess = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags kPlacement = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

}  // namespace

void checkMemoryFlags(cl_mem_flags flags) {
  require((flags & ~(kKernelAccess | kHostAccess | kPlacement)) == 0, CL_INVALID_VALUE, "unknown memory flags in ",
          flags);
  require(std::popcount(flags & kKernelAccess) <= 1, CL_INVALID_VALUE,
          "the flags name more than one access for kernels");
  require(std::popcount(flags & kHostAccess) <= 1, CL_INVALID_VALUE,
          "the flags name more than one access for the host");
  require((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & kPlacement) == CL_MEM_USE_HOST_PTR, CL_INVALID_VALUE,
          "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
}

MemorySpec checkMemorySpec(const cl_mem_properties* properties, cl_mem_flags flags, void* hostPointer) {
  auto list = readProperties(properties, CL_INVALID_PROPERTY, [](cl_mem_properties name, cl_mem_properties /*value*/) {
    fail(CL_INVALID_PROPERTY, "unknown memory property ", name);
  });
  checkMemoryFlags(flags);
  require((hostPointer != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0),
          CL_INVALID_HOST_PTR,
          "there must be a host pointer if and only if the flags have CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR");
  return {flags != 0 ? flags : CL_MEM_READ_WRITE, hostPointer, std::move(list)};
}

cl_mem_flags checkInheritedFlags(const Memory& parent, cl_mem_flags flags) {
  checkMemoryFlags(flags);
  require((flags & kPlacement) == 0, CL_INVALID_VALUE, "the CL_MEM_*_HOST_PTR flags come from the parent object");
  const auto inherit = [&](cl_mem_flags group, cl_mem_flags alwaysAllowed, cl_mem_flags unrestricted) {
    const cl_mem_flags own = flags & group;
    const cl_mem_flags inherited = parent.flags() & group;
    if (own == 0) return inherited;
    require(own == inherited || own == alwaysAllowed || inherited == 0 || inherited == unrestricted, CL_INVALID_VALUE,
            "the flags allow an access that the parent object forbids");
    return own;
  };
  return inherit(kKernelAccess, 0, CL_MEM_READ_WRITE) | inherit(kHostAccess, CL_MEM_HOST_NO_ACCESS, 0) |
         (parent.flags() & kPlacement);
}

void requireImages(const Context& context) {
  require(context.hasImages(), CL_INVALID_OPERATION, "no device of the context has images");
}

void checkAllocationSize(const Context& context, size_t size) {
  const cl_ulong limit = context.largest(&DeviceDescription::maxAllocationBytes);
  require(size != 0 && size <= limit, CL_INVALID_BUFFER_SIZE, "the size ", size, " is not between 1 and ", limit);
}

void checkHostMayRead(const Memory& memory) {
  require((memory.flags() & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the memory object's flags forbid the host to read it");
}

void checkHostMayWrite(const Memory& memory) {
  require((memory.flags() & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the memory object's flags forbid the host to write it");
}

void checkHostPointer(const void* pointer) {
  require(pointer != nullptr, CL_INVALID_VALUE, "the pointer is null");
}

void checkMapFlags(cl_map_flags flags) {
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION || (flags & ~(CL_MAP_READ | CL_MAP_WRITE)) == 0, CL_INVALID_VALUE,
          "the map flags ", flags, " are not valid");
}

void checkMigrationFlags(cl_mem_migration_flags flags) {
  require((flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) == 0, CL_INVALID_VALUE,
          "unknown migration flags in ", flags);
}

std::span<const std::byte> checkPattern(const void* pattern, size_t patternSize, size_t offset, size_t size) {
  require(pattern != nullptr, CL_INVALID_VALUE, "the pattern is null");
  require(std::has_single_bit(patternSize) && patternSize <= kMaxTypeAlignment, CL_INVALID_VALUE, "the pattern has ",
          patternSize, " bytes, which is not a power of two up to ", kMaxTypeAlignment);
  require(offset % patternSize == 0 && size % patternSize == 0, CL_INVALID_VALUE,
          "the start and the size must be multiples of the pattern's ", patternSize, " bytes");
  return {static_cast<const std::byte*>(pattern), patternSize};
}

Location checkRange(Buffer& buffer, size_t offset, size_t size) {
  require(addSizes(offset, size) <= buffer.size(), CL_INVALID_VALUE, size, " bytes at offset ", offset,
          " do not lie inside a buffer of ", buffer.size());
  return {buffer, offset};
}

Extent checkOrigin(const size_t* origin) {
  require(origin != nullptr, CL_INVALID_VALUE, "an origin is null");
  return {origin[0], origin[1], origin[2]};
}

Extent checkRegion(const size_t* region) {
  require(region != nullptr, CL_INVALID_VALUE, "the region is null");
  require(std::count(region, region + 3, 0) == 0, CL_INVALID_VALUE,
          "an edge of the region is 0; unused ones must be 1");
  return {region[0], region[1], region[2]};
}

}  // namespace lockstep
