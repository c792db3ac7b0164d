#include "differential/launch.hpp"

#include <CL/cl_half.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <map>
#include <system_error>

#include "differential/generator/random.hpp"
#include "support/spirv.hpp"

namespace lockstep::differential {

namespace {

std::vector<char> initialContents(const Argument& argument) {
  Random random(argument.value);
  const Type type = argument.type;
  std::vector<char> bytes(argument.count * type.bytes());
  for (size_t at = 0; at < bytes.size(); at += type.scalarBytes) {
    uint64_t integer = argument.contents == Argument::Contents::Ascending ? at / type.scalarBytes : random.bits();
    if (argument.contents == Argument::Contents::Small) integer %= 6;
    const double real = static_cast<double>(integer % 8009) / 1000 - 4;
    const auto single = static_cast<float>(real);
    if (type.scalar() == kHalf) integer = cl_half_from_double(real, CL_HALF_RTE);
    const void* value = &integer;
    if (type.scalar() == kFloat) value = &single;
    if (type.scalar() == kDouble) value = &real;
    std::memcpy(&bytes[at], value, type.scalarBytes);
  }
  return bytes;
}

/// Host memory with a wide inaccessible range on each side. It lasts as long as the process.
void* fencedCopy(const std::vector<char>& contents) {
  constexpr size_t kFenceBytes = size_t{1} << 28;
  void* region = mmap(nullptr, contents.size() + 2 * kFenceBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char* start = static_cast<char*>(region) + kFenceBytes;
  if (region == MAP_FAILED || mprotect(start, contents.size(), PROT_READ | PROT_WRITE) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot map a fenced buffer");
  }
  return std::memcpy(start, contents.data(), contents.size());
}

test::Buffer<char> inputBuffer(const test::Session& session, std::vector<char> contents, bool fenced) {
  const cl_mem_flags flags = CL_MEM_READ_ONLY | (fenced ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR);
  void* host = fenced ? fencedCopy(contents) : contents.data();
  cl_int status = CL_SUCCESS;
  test::Memory buffer(clCreateBuffer(session.context(), flags, contents.size(), host, &status));
  test::check(status, "clCreateBuffer");
  return {std::move(buffer)};
}

test::Memory subBuffer(cl_mem parent, const Argument& alias) {
  const cl_buffer_region region{static_cast<size_t>(alias.value), alias.count * alias.type.bytes()};
  cl_int status = CL_SUCCESS;
  test::Memory buffer(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  test::check(status, "clCreateSubBuffer");
  return buffer;
}

test::Kernel build(const test::Session& session, const std::string& source, const std::string& options,
                   const std::string& clang) {
  if (clang.empty()) return session.buildKernel(source, options);
  const test::Program program = buildFromSpirv(session, test::compileToSpirv(clang + ' ' + options, source), options);
  test::Kernel kernel;
  test::check(clCreateKernelsInProgram(program, 1, kernel.out(), nullptr), "clCreateKernelsInProgram");
  return kernel;
}

}  // namespace

std::string launch(const Scenario& scenario, const KernelText& kernel, const std::string& clang) {
  const test::Session session;
  const test::Kernel built = build(session, kernel.source, scenario.options, clang);
  std::map<std::string, test::Buffer<char>> buffers;
  cl_uint index = 0;
  for (const Argument& argument : kernel.arguments) {
    test::Buffer<char>& buffer = buffers[argument.symbol.name];
    if (argument.kind == Argument::Kind::Scalar) {
      test::check(clSetKernelArg(built, index, argument.type.bytes(), &argument.value), "clSetKernelArg");
    } else if (argument.kind == Argument::Kind::Local) {
      test::setArgument(built, index, test::LocalBytes{argument.count * argument.type.bytes()});
    } else if (argument.kind == Argument::Kind::Alias) {
      cl_mem parent = buffers.at(argument.aliased);
      if (argument.value != 0) buffer = {subBuffer(parent, argument)};
      test::setArgument(built, index, argument.value != 0 ? buffer.get() : parent);
    } else {
      const std::vector<char> contents = initialContents(argument);
      const bool isInput = argument.kind == Argument::Kind::Input;
      buffer = isInput ? inputBuffer(session, contents, scenario.fencedInputs) : session.buffer(contents);
      test::setArgument(built, index, buffer);
    }
    ++index;
  }
  session.run(built, scenario.range);

  std::string outputs;
  for (const Argument& argument : kernel.arguments) {
    if (argument.kind != Argument::Kind::Output) continue;
    const std::vector<char> bytes = session.read(buffers.at(argument.symbol.name));
    outputs.append(bytes.begin(), bytes.end());
  }
  return outputs;
}

}  // namespace lockstep::differential
