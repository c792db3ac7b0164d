// Counts bytes with local memory, barriers and atomics through the C API, and checks the counts.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTES (1 << 22)
#define BINS 256

static const char* source =
    "kernel void count(global const uchar* bytes, uint n, global uint* totals) {\n"
    "  local uint bins[256];\n"
    "  size_t mine = get_local_id(0);\n"
    "  bins[mine] = 0;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[bytes[i]]);\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  atomic_add(&totals[mine], bins[mine]);\n"
    "}\n";

static void check(cl_int status, const char* step) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with %d\n", step, status);
  exit(EXIT_FAILURE);
}

int main(void) {
  static cl_uchar bytes[BYTES];
  cl_uint expected[BINS] = {0};
  cl_uint totals[BINS] = {0};
  for (size_t i = 0; i < BYTES; ++i) {
    bytes[i] = (cl_uchar)(i * i / 7);
    ++expected[bytes[i]];
  }

  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL), "finding a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "creating the context");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status, "creating the queue");
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status, "creating the program");
  check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");
  cl_kernel kernel = clCreateKernel(program, "count", &status);
  check(status, "creating the kernel");
  cl_mem input = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, sizeof bytes, bytes, &status);
  check(status, "creating the input");
  cl_mem output = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof totals, totals, &status);
  check(status, "creating the output");

  const cl_uint count = BYTES;
  const size_t local = BINS;
  const size_t global = 64 * local;
  check(clSetKernelArg(kernel, 0, sizeof input, &input), "passing the input");
  check(clSetKernelArg(kernel, 1, sizeof count, &count), "passing the count");
  check(clSetKernelArg(kernel, 2, sizeof output, &output), "passing the output");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), "launching");
  check(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof totals, totals, 0, NULL, NULL), "reading");

  clReleaseMemObject(output);
  clReleaseMemObject(input);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);

  const int right = memcmp(totals, expected, sizeof totals) == 0;
  printf("The counts of %d bytes are %s.\n", BYTES, right ? "right" : "wrong");
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
