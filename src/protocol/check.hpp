// What a checked variant on the CPU tells the runtime about itself, and what it needs from the runtime.
//
// An *object* is what a pointer may move in. Its id is the index of a kernel argument; or the number of arguments plus
// an index into CheckTraits::variables; or, from kFirstLaunchObject on, whatever the runtime makes of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/source_location.hpp"

namespace lockstep {

/// The bits of CodeSpec::checks. Any of them brings the tests of kCheckBounds, on which the others rest.
enum Check : uint32_t {
  kCheckBounds = 1U << 0,  ///< also alignment, null pointers, and the flags of buffers
  kCheckRaces = 1U << 1,
  kCheckUnwritten = 1U << 2,
  kCheckBarriers = 1U << 3,
  kCheckEdma = 1U << 4,  ///< on the DSP: the runtime has to see every access of a kernel that starts transfers
};

enum class CheckSpace : uint8_t { Private, Global, Constant, Local, Generic };

enum class SiteKind : uint8_t {
  Read,
  Write,
  AtomicRead,
  AtomicWrite,
  AtomicUpdate,  ///< reads and writes
  Barrier,
  ImageRead,  ///< see kCheckImageFault
  ImageWrite,
  ServiceCall,  ///< see kCheckCall
};

/// One access or barrier in the inlined kernel. Several sites may share a place in the source.
struct CheckSite {
  SiteKind kind = SiteKind::Read;
  CheckSpace space = CheckSpace::Global;
  uint32_t alignment = 1;  ///< that the address must have
  uint64_t size = 0;       ///< in bytes; 0 if it is known only when the kernel runs
  /// The place itself, then the calls that led there, out to the kernel. Empty without line tables.
  std::vector<SourceLocation> chain;
};

/// An object that the program declares. A private one exists once for each work-item, a local one for each group.
struct CheckVariable {
  std::string name;
  CheckSpace space = CheckSpace::Private;
  uint64_t size = 0;
  uint64_t offset = 0;  ///< in the arena if it is local, from LaunchHeader::programGlobals if it is global
};

struct CheckTraits {
  std::vector<CheckSite> sites;
  std::vector<CheckVariable> variables;
  std::vector<uint32_t> writtenObjects;  ///< the ids of the arguments and variables that the code may write
  bool writesUnknownObjects = false;     ///< whether it also writes through pointers that kCheckFind resolves
};

inline constexpr uint32_t kFirstLaunchObject = 1U << 24;
/// Of a null pointer, or one into nothing known. An offset into it is the address.
inline constexpr uint32_t kNoObject = UINT32_MAX;

/// An access passes if it lies within the readable or writable bytes from `begin` on. Both are below 2^63.
struct ObjectBounds {
  uint64_t begin = 0;     ///< below an SVM argument that points into the middle; unused for a `local` argument
  uint64_t readable = 0;  ///< the size, or 0 if kernels must not read it
  uint64_t writable = 0;  ///< the size, or 0 if kernels must not write it
  uint64_t id = kNoObject;
};

/// The launch block of a checked variant goes on at this offset: with the 64-bit `context` that the hooks get, and
/// then with an ObjectBounds for each argument. Those of arguments that are no pointers are not read.
constexpr uint32_t checkContextOffset(uint32_t launchBlockSize) {
  return (launchBlockSize + 7) / 8 * 8;
}
constexpr uint32_t argumentBoundsOffset(uint32_t launchBlockSize, size_t argument) {
  return checkContextOffset(launchBlockSize) + sizeof(uint64_t) + (argument * sizeof(ObjectBounds));
}

// The hooks are host imports, called from any thread. x, y and z are the work-item's global id.

/// An access failed its test and is left out. The cause is the first of these that holds: there is no object, the bytes
/// are not all in it, it must not be read or written (a constant variable neither), the address is misaligned.
using CheckFaultHook = void (*)(void* context, uint32_t site, uint32_t object, int64_t offset, uint64_t size,
                                uint64_t x, uint64_t y, uint64_t z);
inline constexpr char kCheckFault[] = "__check_fault";

/// An image argument is accessed at a coordinate for which the standard defines no result.
using CheckImageFaultHook = void (*)(void* context, uint32_t site, uint32_t argument, int32_t column, int32_t row,
                                     int32_t slice, uint64_t x, uint64_t y, uint64_t z);
inline constexpr char kCheckImageFault[] = "__check_image_fault";

/// Comes just before each call of a stateful service of the DSP's. Between the two, kCheckCallPointer comes for each
/// pointer among the call's arguments whose object the compiler can tell; `argument` counts from 0.
using CheckCallHook = void (*)(void* context, uint32_t site, uint64_t x, uint64_t y, uint64_t z);
inline constexpr char kCheckCall[] = "__check_call";
using CheckCallPointerHook = void (*)(void* context, uint32_t argument, uint32_t object, int64_t offset);
inline constexpr char kCheckCallPointer[] = "__check_call_pointer";

/// For a pointer that came out of memory, an integer or a host function, and is not into the kernel's own local,
/// private or constant memory: the object that holds `address` (a buffer, SVM, all program-scope variables as one, a
/// block or the scratch memory of the DSP). Otherwise one that lies near, for the report to name, or else a default
/// ObjectBounds. The result stays valid until the thread's next call. It has no other effect.
using CheckFindHook = const ObjectBounds* (*)(void* context, uint64_t address);
inline constexpr char kCheckFind[] = "__check_find";

}  // namespace lockstep
