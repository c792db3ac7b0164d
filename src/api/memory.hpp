// The checks that buffers, images and shared virtual memory have in common.
#pragma once

#include "api/enqueue.hpp"
#include "core/memory_work.hpp"

namespace lockstep {

/// Refuses unknown flags and those that exclude each other.
void checkMemoryFlags(cl_mem_flags flags);

/// For an object with storage of its own.
MemorySpec checkMemorySpec(const cl_mem_properties* properties, cl_mem_flags flags, void* hostPointer);

/// The flags of a view of `parent`, which may be allowed less than its parent but not more.
cl_mem_flags checkInheritedFlags(const Memory& parent, cl_mem_flags flags);

void requireImages(const Context& context);
void checkAllocationSize(const Context& context, size_t size);
void checkHostMayRead(const Memory& memory);
void checkHostMayWrite(const Memory& memory);
void checkHostPointer(const void* pointer);
void checkMapFlags(cl_map_flags flags);
void checkMigrationFlags(cl_mem_migration_flags flags);

/// The pattern for a fill of `size` bytes at `offset`.
std::span<const std::byte> checkPattern(const void* pattern, size_t patternSize, size_t offset, size_t size);

/// `size` bytes at `offset`, which must lie inside the buffer.
Location checkRange(Buffer& buffer, size_t offset, size_t size);

/// An origin and a region, of which no edge may be 0.
Extent checkOrigin(const size_t* origin);
Extent checkRegion(const size_t* region);

/// Copies between a memory object and the application's memory, if the object's flags allow it.
void submitRead(Enqueue& enqueue, cl_command_type type, cl_bool blocking, Location host, Location object,
                const Extent& size);
void submitWrite(Enqueue& enqueue, cl_command_type type, cl_bool blocking, Location host, Location object,
                 const Extent& size);
/// Copies between memory objects, unless the boxes overlap.
void submitCopy(Enqueue& enqueue, cl_command_type type, Location to, Location from, const Extent& size);
/// Returns the mapped pointer.
void* submitMap(Enqueue& enqueue, cl_command_type type, cl_bool blocking, cl_map_flags flags, const Location& place,
                const Extent& size);

}  // namespace lockstep
