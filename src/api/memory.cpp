// The calls that take memory objects of any kind.
#include "api/memory.hpp"

#include "api/info_writer.hpp"

namespace lockstep {
namespace {

void describe(const Memory& memory, cl_mem_info name, InfoWriter out) {
  const Memory* parent = memory.parent();
  switch (name) {
    case CL_MEM_TYPE: return out.value<cl_mem_object_type>(memory.type());
    case CL_MEM_FLAGS: return out.value<cl_mem_flags>(memory.flags());
    case CL_MEM_SIZE: return out.value<size_t>(memory.size());
    case CL_MEM_HOST_PTR: return out.value<void*>(memory.hostPointer());
    case CL_MEM_MAP_COUNT: return out.value<cl_uint>(memory.mappings().count());
    case CL_MEM_REFERENCE_COUNT: return out.value<cl_uint>(memory.applicationRefs());
    case CL_MEM_CONTEXT: return out.value<cl_context>(memory.context().handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT: return out.value<cl_mem>(parent != nullptr ? parent->handle() : nullptr);
    case CL_MEM_OFFSET:
      return out.value<size_t>(parent != nullptr ? memory.storageOffset() - parent->storageOffset() : 0);
    case CL_MEM_USES_SVM_POINTER:
      return out.value<cl_bool>(memory.context().svm().find(memory.hostPointer()).has_value());
    case CL_MEM_PROPERTIES: return out.array<cl_mem_properties>(memory.propertyList());
    default: fail(CL_INVALID_VALUE, "unknown memory object query ", name);
  }
}

}  // namespace

void submitRead(Enqueue& enqueue, cl_command_type type, cl_bool blocking, Location host, Location object,
                const Extent& size) {
  checkHostMayRead(*object.memory());
  enqueue.blockIf(blocking);
  enqueue.submit<CopyWork>(type, std::move(host), std::move(object), size);
}

void submitWrite(Enqueue& enqueue, cl_command_type type, cl_bool blocking, Location host, Location object,
                 const Extent& size) {
  checkHostMayWrite(*object.memory());
  enqueue.blockIf(blocking);
  enqueue.submit<CopyWork>(type, std::move(object), std::move(host), size);
}

void submitCopy(Enqueue& enqueue, cl_command_type type, Location to, Location from, const Extent& size) {
  require(!to.overlaps(from, size), CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
  enqueue.submit<CopyWork>(type, std::move(to), std::move(from), size);
}

void* submitMap(Enqueue& enqueue, cl_command_type type, cl_bool blocking, cl_map_flags flags, const Location& place,
                const Extent& size) {
  Memory& memory = *place.memory();
  checkMapFlags(flags);
  if ((flags & CL_MAP_READ) != 0) checkHostMayRead(memory);
  if ((flags & ~CL_MAP_READ) != 0) checkHostMayWrite(memory);
  void* pointer = memory.hostAddress() + place.offset();
  enqueue.blockIf(blocking);
  const Mapping mapping = place.mapping(size, flags);
  enqueue.submit<MapWork>(type, MapWork{place, mapping});
  memory.mappings().add(pointer, mapping);
  return pointer;
}

}  // namespace lockstep

using namespace lockstep;

cl_int clRetainMemObject(cl_mem memory) {
  return api::retain<Memory>(memory);
}

cl_int clReleaseMemObject(cl_mem memory) {
  return api::release<Memory>(memory);
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t size, void* value, size_t* sizeOut) {
  return api::call(memory, [&] { describe(unwrap<Memory>(memory), name, {size, value, sizeOut}); });
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void(CL_CALLBACK* callback)(cl_mem, void*), void* userData) {
  return api::onDestruction<Memory>(memory, callback, userData);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void* pointer, cl_uint waitCount,
                               const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    Memory& object = enqueue.operand<Memory>(memory);
    const std::optional<Mapping> mapping = object.mappings().take(pointer);
    if (!mapping) fail(CL_INVALID_VALUE, "the pointer is not a mapping of this memory object");
    enqueue.submit<UnmapWork>(CL_COMMAND_UNMAP_MEM_OBJECT, UnmapWork{Location(object, 0), *mapping});
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                  cl_mem_migration_flags flags, cl_uint waitCount, const cl_event* waitList,
                                  cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    require(count != 0 && objects != nullptr, CL_INVALID_VALUE, "the list of memory objects is empty");
    checkMigrationFlags(flags);
    MigrateWork work{.toHost = (flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0};
    for (cl_mem object : std::span(objects, count)) work.objects.emplace_back(enqueue.operand<Memory>(object));
    enqueue.submit<MigrateWork>(CL_COMMAND_MIGRATE_MEM_OBJECTS, std::move(work));
  });
}
