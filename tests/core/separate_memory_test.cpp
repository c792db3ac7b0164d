// The core with a device that is unlike the CPU: it has memory of its own, and its streams finish later.
#include <gtest/gtest.h>

#include "core/host_memory.hpp"
#include "core/host_transfer.hpp"
#include "devices/cpu/cpu_device.hpp"
#include "support/session.hpp"

namespace lockstep {
namespace {

class CountingMemory final : public MemorySpace {
 public:
  std::unique_ptr<Allocation> allocate(size_t bytes) override {
    ++allocations;
    return hostMemory().allocate(bytes);
  }
  void transfer(Pitched to, Pitched from, const Extent& size) override {
    ++transfers;
    hostMemory().transfer(to, from, size);
  }

  int allocations = 0;
  int transfers = 0;
};

DeviceDescription withoutNativeKernels(DeviceDescription description) {
  description.runsNativeKernels = false;
  return description;
}

class SeparateDevice final : public CpuDevice {
 public:
  SeparateDevice() : CpuDevice(withoutNativeKernels(describeCpu())) {}
  MemorySpace& memory() override { return ownMemory; }
  std::unique_ptr<Stream> createStream() override { return std::make_unique<LaggingStream>(*this); }

  CountingMemory ownMemory;
  bool lags = false;
  std::vector<Completion*> pending;

 private:
  struct LaggingStream final : Stream {
    using Stream::Stream;
    void copy(Pitched to, Pitched from, const Extent& size) override { copyOnHost(to, from, size, 1); }
    void fill(Pitched to, const Extent& size, std::span<const std::byte> pattern) override {
      fillOnHost(to, size, pattern, 1);
    }
    bool isBrief(const Extent& /*size*/, bool /*toDevice*/, bool /*fromDevice*/) const override { return true; }
    Mark mark() override { return owner().lags ? 1 : kCaughtUp; }
    void completeAt(Mark /*mark*/, Completion& completion, bool /*isUrgent*/) noexcept override {
      owner().pending.push_back(&completion);
    }
    SeparateDevice& owner() const { return static_cast<SeparateDevice&>(device()); }
  };
};

class SeparateMemory : public testing::Test {
 protected:
  static void fill(cl_command_queue queue, cl_mem memory, size_t offset, char value) {
    test::check(clEnqueueFillBuffer(queue, memory, &value, 1, offset, 1, 0, nullptr, nullptr), "clEnqueueFillBuffer");
    clFinish(queue);
  }
  static std::string read(cl_command_queue queue, cl_mem memory) {
    std::string text(4, '?');
    test::check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 4, text.data(), 0, nullptr, nullptr),
                "clEnqueueReadBuffer");
    return text;
  }
  test::Queue queueOn(size_t device) const {
    return test::Queue(clCreateCommandQueue(context_, devices_[device], 0, nullptr));
  }
  test::Memory makeBuffer(cl_mem_flags flags) {
    return test::Memory(clCreateBuffer(context_, flags, 4, host_.data(), nullptr));
  }

  Ref<CpuDevice> cpu_ = make<CpuDevice>(describeCpu());
  Ref<SeparateDevice> first_ = make<SeparateDevice>();
  Ref<SeparateDevice> second_ = make<SeparateDevice>();
  std::array<cl_device_id, 3> devices_ = {cpu_->handle(), first_->handle(), second_->handle()};
  test::Context context_{clCreateContext(nullptr, devices_.size(), devices_.data(), nullptr, nullptr, nullptr)};
  test::Queue onCpu_ = queueOn(0);
  test::Queue onFirst_ = queueOn(1);
  test::Queue onSecond_ = queueOn(2);
  std::string host_ = "abcd";
};

TEST_F(SeparateMemory, ContentsFollowTheCommands) {
  const test::Memory memory = makeBuffer(CL_MEM_COPY_HOST_PTR);
  fill(onFirst_, memory, 0, '1');
  fill(onSecond_, memory, 1, '2');
  fill(onCpu_, memory, 2, '0');
  for (const test::Queue* queue : {&onCpu_, &onFirst_, &onSecond_}) EXPECT_EQ(read(*queue, memory), "120d");
}

TEST_F(SeparateMemory, NothingIsAllocatedOrMovedWithoutNeed) {
  const test::Memory memory = makeBuffer(CL_MEM_COPY_HOST_PTR);
  cl_mem handle = memory;
  ASSERT_EQ(clEnqueueMigrateMemObjects(onFirst_, 1, &handle, 0, 0, nullptr, nullptr), CL_SUCCESS);
  clFinish(onFirst_);
  EXPECT_EQ(first_->ownMemory.transfers, 1);
  EXPECT_EQ(read(onCpu_, memory), "abcd");
  EXPECT_EQ(read(onFirst_, memory), "abcd");
  EXPECT_EQ(first_->ownMemory.transfers, 1);
  EXPECT_EQ(second_->ownMemory.allocations, 0);
}

TEST_F(SeparateMemory, MappingUpdatesTheApplicationsMemoryAndThenTheDevices) {
  const test::Memory memory = makeBuffer(CL_MEM_USE_HOST_PTR);
  fill(onFirst_, memory, 0, '1');
  void* mapped = clEnqueueMapBuffer(onFirst_, memory, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, nullptr, nullptr, nullptr);
  EXPECT_EQ(host_, "1bcd");
  host_[3] = 'h';
  ASSERT_EQ(clEnqueueUnmapMemObject(onFirst_, memory, mapped, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(read(onFirst_, memory), "1bch");
}

TEST_F(SeparateMemory, NativeKernelsAreRefused) {
  EXPECT_EQ(clEnqueueNativeKernel(
                onFirst_, [](void*) {}, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
}

TEST_F(SeparateMemory, AnEventEndsWhenTheStreamSaysSo) {
  first_->lags = true;
  test::Event event;
  ASSERT_EQ(clEnqueueMarker(onFirst_, event.out()), CL_SUCCESS);
  EXPECT_EQ(test::info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_RUNNING);
  const Error failure(CL_OUT_OF_RESOURCES, "a fault");
  first_->pending[0]->complete(&failure);
  EXPECT_EQ(test::info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_OUT_OF_RESOURCES);
}

TEST_F(SeparateMemory, CommandsEnterTheStreamEarlyButEndInOrder) {
  first_->lags = true;
  std::array<test::Event, 2> events;
  for (test::Event& event : events) ASSERT_EQ(clEnqueueMarker(onFirst_, event.out()), CL_SUCCESS);
  ASSERT_EQ(first_->pending.size(), 2);
  first_->pending[1]->complete(nullptr);
  EXPECT_EQ(test::info<cl_int>(clGetEventInfo, events[1], CL_EVENT_COMMAND_EXECUTION_STATUS), CL_RUNNING);
  first_->pending[0]->complete(nullptr);
  EXPECT_EQ(clWaitForEvents(1, std::array{events[1].get()}.data()), CL_SUCCESS);
}

TEST_F(SeparateMemory, ADeviceMayWriteBesideAMapping) {
  const test::Memory memory = makeBuffer(CL_MEM_COPY_HOST_PTR);
  fill(onFirst_, memory, 0, '1');
  void* mapped = clEnqueueMapBuffer(onFirst_, memory, CL_TRUE, CL_MAP_WRITE, 2, 2, 0, nullptr, nullptr, nullptr);
  fill(onFirst_, memory, 1, '2');
  *static_cast<char*>(mapped) = 'h';
  ASSERT_EQ(clEnqueueUnmapMemObject(onFirst_, memory, mapped, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(read(onFirst_, memory), "12hd");
}

}  // namespace
}  // namespace lockstep
