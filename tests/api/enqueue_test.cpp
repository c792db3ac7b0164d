// The rules that all commands share, checked on each of them.
#include <functional>

#include "api/api_test.hpp"

namespace lockstep::test {
namespace {

/// What a call is given. The tests spoil one field at a time.
struct Arguments {
  cl_command_queue queue;
  cl_mem buffer;
  cl_mem image;
  void* svm;
  cl_uint waitCount = 0;
  const cl_event* waitList = nullptr;
  cl_event* event = nullptr;
};

enum Trait : unsigned { UsesBuffer = 1, UsesImage = 2, Blocks = 4, HostReads = 8, HostWrites = 16 };

struct Call {
  cl_command_type type;
  unsigned traits;
  cl_int (*enqueue)(Arguments a);
};

constexpr Triple kStart = {0, 0, 0};
constexpr Triple kNext = {1, 0, 0};
constexpr Triple kOne = {1, 1, 1};

/// Calls `function` with the queue first, and the wait list and the event last.
template <class Function, class... Middle>
cl_int enqueue(Function function, const Arguments& a, Middle... middle) {
  return function(a.queue, middle..., a.waitCount, a.waitList, a.event);
}

template <class Function, class... Middle>
cl_int map(Function function, const Arguments& a, Middle... middle) {
  cl_int status = 1;
  const void* pointer = function(a.queue, middle..., a.waitCount, a.waitList, a.event, &status);
  EXPECT_EQ(pointer != nullptr, status == CL_SUCCESS);
  return status;
}

cl_int mapImage(const Arguments& a, cl_map_flags flags) {
  size_t pitch = 0;
  return map(clEnqueueMapImage, a, a.image, CL_TRUE, flags, kStart, kOne, &pitch, nullptr);
}

cl_int unmap(Arguments a) {
  void* pointer = clEnqueueMapBuffer(a.queue, a.buffer, CL_TRUE, 0, 0, 4, 0, nullptr, nullptr, nullptr);
  return enqueue(clEnqueueUnmapMemObject, a, a.buffer, pointer);
}

// clang-format off
constexpr auto kCalls = std::to_array<Call>({
    {CL_COMMAND_MARKER, 0, [](Arguments a) { return enqueue(clEnqueueMarkerWithWaitList, a); }},
    {CL_COMMAND_BARRIER, 0, [](Arguments a) { return enqueue(clEnqueueBarrierWithWaitList, a); }},
    {CL_COMMAND_NATIVE_KERNEL, 0,
     [](Arguments a) { return enqueue(clEnqueueNativeKernel, a, [](void*) {}, nullptr, 0, 0, nullptr, nullptr); }},
    {CL_COMMAND_READ_BUFFER, UsesBuffer | Blocks | HostReads,
     [](Arguments a) { return enqueue(clEnqueueReadBuffer, a, a.buffer, CL_TRUE, 0, 4, a.svm); }},
    {CL_COMMAND_WRITE_BUFFER, UsesBuffer | Blocks | HostWrites,
     [](Arguments a) { return enqueue(clEnqueueWriteBuffer, a, a.buffer, CL_TRUE, 0, 4, a.svm); }},
    {CL_COMMAND_COPY_BUFFER, UsesBuffer,
     [](Arguments a) { return enqueue(clEnqueueCopyBuffer, a, a.buffer, a.buffer, 0, 4, 4); }},
    {CL_COMMAND_FILL_BUFFER, UsesBuffer,
     [](Arguments a) { return enqueue(clEnqueueFillBuffer, a, a.buffer, a.svm, 4, 0, 4); }},
    {CL_COMMAND_READ_BUFFER_RECT, UsesBuffer | Blocks | HostReads, [](Arguments a) {
       return enqueue(clEnqueueReadBufferRect, a, a.buffer, CL_TRUE, kStart, kStart, kOne, 0, 0, 0, 0, a.svm); }},
    {CL_COMMAND_WRITE_BUFFER_RECT, UsesBuffer | Blocks | HostWrites, [](Arguments a) {
       return enqueue(clEnqueueWriteBufferRect, a, a.buffer, CL_TRUE, kStart, kStart, kOne, 0, 0, 0, 0, a.svm); }},
    {CL_COMMAND_COPY_BUFFER_RECT, UsesBuffer, [](Arguments a) {
       return enqueue(clEnqueueCopyBufferRect, a, a.buffer, a.buffer, kStart, kNext, kOne, 0, 0, 0, 0); }},
    {CL_COMMAND_MAP_BUFFER, UsesBuffer | Blocks | HostReads,
     [](Arguments a) { return map(clEnqueueMapBuffer, a, a.buffer, CL_TRUE, CL_MAP_READ, 0, 4); }},
    {CL_COMMAND_MAP_BUFFER, UsesBuffer | Blocks | HostWrites,
     [](Arguments a) { return map(clEnqueueMapBuffer, a, a.buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, 4); }},
    {CL_COMMAND_UNMAP_MEM_OBJECT, UsesBuffer, unmap},
    {CL_COMMAND_MIGRATE_MEM_OBJECTS, UsesBuffer,
     [](Arguments a) { return enqueue(clEnqueueMigrateMemObjects, a, 1, &a.buffer, 0); }},
    {CL_COMMAND_READ_IMAGE, UsesImage | Blocks | HostReads,
     [](Arguments a) { return enqueue(clEnqueueReadImage, a, a.image, CL_TRUE, kStart, kOne, 0, 0, a.svm); }},
    {CL_COMMAND_WRITE_IMAGE, UsesImage | Blocks | HostWrites,
     [](Arguments a) { return enqueue(clEnqueueWriteImage, a, a.image, CL_TRUE, kStart, kOne, 0, 0, a.svm); }},
    {CL_COMMAND_COPY_IMAGE, UsesImage,
     [](Arguments a) { return enqueue(clEnqueueCopyImage, a, a.image, a.image, kStart, kNext, kOne); }},
    {CL_COMMAND_FILL_IMAGE, UsesImage,
     [](Arguments a) { return enqueue(clEnqueueFillImage, a, a.image, a.svm, kStart, kOne); }},
    {CL_COMMAND_COPY_IMAGE_TO_BUFFER, UsesImage | UsesBuffer,
     [](Arguments a) { return enqueue(clEnqueueCopyImageToBuffer, a, a.image, a.buffer, kStart, kOne, 0); }},
    {CL_COMMAND_COPY_BUFFER_TO_IMAGE, UsesImage | UsesBuffer,
     [](Arguments a) { return enqueue(clEnqueueCopyBufferToImage, a, a.buffer, a.image, 0, kStart, kOne); }},
    {CL_COMMAND_MAP_IMAGE, UsesImage | Blocks | HostReads, [](Arguments a) { return mapImage(a, CL_MAP_READ); }},
    {CL_COMMAND_MAP_IMAGE, UsesImage | Blocks | HostWrites, [](Arguments a) { return mapImage(a, CL_MAP_WRITE); }},
    {CL_COMMAND_SVM_FREE, 0, [](Arguments a) { return enqueue(clEnqueueSVMFree, a, 0, nullptr, nullptr, nullptr); }},
    {CL_COMMAND_SVM_MEMCPY, Blocks, [](Arguments a) { return enqueue(clEnqueueSVMMemcpy, a, CL_TRUE, a.svm, "abc", 4); }},
    {CL_COMMAND_SVM_MEMFILL, 0, [](Arguments a) { return enqueue(clEnqueueSVMMemFill, a, a.svm, "abc", 4, 4); }},
    {CL_COMMAND_SVM_MAP, Blocks, [](Arguments a) { return enqueue(clEnqueueSVMMap, a, CL_TRUE, CL_MAP_READ, a.svm, 4); }},
    {CL_COMMAND_SVM_UNMAP, 0, [](Arguments a) { return enqueue(clEnqueueSVMUnmap, a, a.svm); }},
    {CL_COMMAND_SVM_MIGRATE_MEM, 0,
     [](Arguments a) { return enqueue(clEnqueueSVMMigrateMem, a, 1, const_cast<const void**>(&a.svm), nullptr, 0); }},
});
// clang-format on

class EnqueueTest : public ApiTest {
 protected:
  static constexpr cl_image_desc kLine = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 4};

  void TearDown() override { clFinish(queue()); }

  /// Expects `code` from every call that has all of `traits`, once `spoil` has changed the arguments.
  void expectOfAll(unsigned traits, cl_int code, const std::function<void(Arguments&)>& spoil) const {
    for (const Call& call : kCalls) {
      if ((call.traits & traits) != traits) continue;
      Arguments arguments = good_;
      spoil(arguments);
      EXPECT_EQ(call.enqueue(arguments), code) << "command type " << std::hex << call.type;
    }
  }

  void expectWithWaitList(unsigned traits, cl_int code, cl_uint count, const cl_event* list) const {
    expectOfAll(traits, code, [&](Arguments& a) {
      a.waitCount = count;
      a.waitList = list;
    });
  }

  Memory buffer_ = makeBuffer(64);
  Memory image_ = makeImage(kLine);
  Arguments good_ = {queue(), buffer_, image_, clSVMAlloc(context(), 0, 64, 0)};
};

TEST_F(EnqueueTest, EventsTellTheirCommandAndQueue) {
  for (const Call& call : kCalls) {
    Event event;
    good_.event = event.out();
    ASSERT_EQ(call.enqueue(good_), CL_SUCCESS) << std::hex << call.type;
    EXPECT_EQ(info<cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), call.type);
    EXPECT_EQ(info<cl_command_queue>(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE), queue());
    EXPECT_EQ(waitFor(event), CL_SUCCESS);
  }
}

TEST_F(EnqueueTest, RefusesBadHandles) {
  expectOfAll(0, CL_INVALID_COMMAND_QUEUE, [&](Arguments& a) { a.queue = wrong<cl_command_queue>(); });
  expectOfAll(UsesBuffer, CL_INVALID_MEM_OBJECT, [&](Arguments& a) { a.buffer = nullptr; });
  expectOfAll(UsesBuffer | Blocks, CL_INVALID_MEM_OBJECT, [&](Arguments& a) { a.buffer = image_; });
  expectOfAll(UsesImage, CL_INVALID_MEM_OBJECT, [&](Arguments& a) { a.image = buffer_; });
}

TEST_F(EnqueueTest, RefusesBadWaitLists) {
  const auto notEvent = wrong<cl_event>();
  expectWithWaitList(0, CL_INVALID_EVENT_WAIT_LIST, 1, nullptr);
  expectWithWaitList(0, CL_INVALID_EVENT_WAIT_LIST, 0, &notEvent);
  expectWithWaitList(0, CL_INVALID_EVENT_WAIT_LIST, 1, &notEvent);
}

TEST_F(EnqueueTest, RefusesObjectsOfAnotherContext) {
  const Session other;
  const Event foreign = enqueueMarker(other.queue());
  cl_event handle = foreign;
  expectWithWaitList(0, CL_INVALID_CONTEXT, 1, &handle);
  expectOfAll(UsesBuffer, CL_INVALID_CONTEXT, [&](Arguments& a) { a.queue = other.queue(); });
  expectOfAll(UsesImage, CL_INVALID_CONTEXT, [&](Arguments& a) { a.queue = other.queue(); });
}

TEST_F(EnqueueTest, BlockingCallsReportAFailedWaitList) {
  const Event failed = makeUserEvent();
  clSetUserEventStatus(failed, -1);
  cl_event handle = failed;
  expectWithWaitList(Blocks, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, 1, &handle);
}

TEST_F(EnqueueTest, HostAccessFollowsTheFlags) {
  for (const cl_mem_flags flags : {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS}) {
    const Memory guardedBuffer = makeBuffer(64, flags);
    const Memory guardedImage = makeImage(kLine, flags);
    const auto guard = [&](Arguments& a) {
      a.buffer = guardedBuffer;
      a.image = guardedImage;
    };
    expectOfAll(HostReads, flags == CL_MEM_HOST_READ_ONLY ? CL_SUCCESS : CL_INVALID_OPERATION, guard);
    expectOfAll(HostWrites, flags == CL_MEM_HOST_WRITE_ONLY ? CL_SUCCESS : CL_INVALID_OPERATION, guard);
  }
}

}  // namespace
}  // namespace lockstep::test
