#include "devices/cpu/kernel_call.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include "core/error.hpp"
#include "core/host_memory.hpp"

/// Calls `entry` with the first three arguments, on the stack that ends at `stackTop` and in the default floating-point
/// mode. Restores the caller's mode and exception flags. swapcontext would cost two system calls.
extern "C" void lockstepCallOnStack(const void* launchBlock, void* arena, const lockstep::Box* box,
                                    lockstep::CpuEntry entry, void* stackTop);

asm(R"(
  .pushsection .text
  .globl lockstepCallOnStack
  .hidden lockstepCallOnStack
  .type lockstepCallOnStack, %function
  .p2align 4
lockstepCallOnStack:
  .cfi_startproc
)"
#if defined(__x86_64__)
    R"(
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  lea -16(%r8), %rsp
  stmxcsr (%rsp)
  mov (%rsp), %eax
  and $0x3F, %eax  # Writing the register is fast if its value stays, so the flags are kept.
  or $0x1F80, %eax
  mov %eax, 4(%rsp)
  ldmxcsr 4(%rsp)
  call *%rcx
  ldmxcsr (%rsp)
  leave
  .cfi_def_cfa %rsp, 8
  ret
)"
#elif defined(__aarch64__)
    R"(
  stp x29, x30, [sp, -16]!
  .cfi_def_cfa_offset 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov x29, sp
  .cfi_def_cfa_register x29
  mov sp, x4
  mrs x9, fpcr
  mrs x10, fpsr
  stp x9, x10, [sp, -16]!
  msr fpcr, xzr
  blr x3
  ldp x9, x10, [sp]
  msr fpcr, x9
  msr fpsr, x10
  mov sp, x29
  ldp x29, x30, [sp], 16
  .cfi_def_cfa sp, 0
  ret
)"
#else
#error "lockstepCallOnStack is written for x86-64 and AArch64 only"
#endif
    R"(
  .cfi_endproc
  .size lockstepCallOnStack, . - lockstepCallOnStack
  .popsection
)");

namespace lockstep {
namespace {

/// Generated code keeps its data in the arena, and spills some hundred KiB at most. Untouched pages cost nothing.
constexpr size_t kStackBytes = size_t{16} << 20;
constexpr size_t kGuardBytes = size_t{1} << 20;
constexpr uint64_t kLeastArenaBytes = uint64_t{64} << 10;
constexpr uint64_t kMostKeptArenaBytes = uint64_t{64} << 20;

class Workspace {
 public:
  /// Not a thread_local: that would be gone by the time the application's static destructors launch kernels.
  static Workspace& ofThisThread() {
    static const pthread_key_t key = [] {
      pthread_key_t created{};
      const int error =
          pthread_key_create(&created, [](void* workspace) { delete static_cast<Workspace*>(workspace); });
      require(error == 0, CL_OUT_OF_RESOURCES, "the process has no thread-specific key left");
      return created;
    }();
    auto* workspace = static_cast<Workspace*>(pthread_getspecific(key));
    if (workspace == nullptr) pthread_setspecific(key, workspace = new Workspace);
    return *workspace;
  }

  Workspace() : stack_(mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, kStackFlags, -1, 0)) {
    require(stack_ != MAP_FAILED, CL_OUT_OF_RESOURCES, "there is no memory for a kernel's stack");
    mprotect(stack_, kGuardBytes, PROT_NONE);
    madvise(stack_, kStackBytes, MADV_NOHUGEPAGE);
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { munmap(stack_, kStackBytes); }

  void* stackTop() const { return static_cast<std::byte*>(stack_) + kStackBytes; }

  void* arena(uint64_t bytes) {
    if (!arena_ || bytes > arenaBytes_) {
      arena_.reset();
      arenaBytes_ = std::max(bytes, kLeastArenaBytes);
      arena_ = hostMemory().allocate(arenaBytes_);
    }
    return arena_->address();
  }

  void trim() {
    if (arenaBytes_ > kMostKeptArenaBytes) arena_.reset();
  }

 private:
  static constexpr int kStackFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;

  void* stack_;
  std::unique_ptr<Allocation> arena_;
  uint64_t arenaBytes_ = 0;
};

}  // namespace

void callKernel(CpuEntry entry, const void* launchBlock, uint64_t arenaBytes, const Box& box) {
  Workspace& workspace = Workspace::ofThisThread();
  lockstepCallOnStack(launchBlock, workspace.arena(arenaBytes), &box, entry, workspace.stackTop());
  workspace.trim();
}

}  // namespace lockstep
