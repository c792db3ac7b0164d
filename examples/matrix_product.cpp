// Multiplies two matrices with the plainest possible kernel, checks the product, and prints the speed.
#include <CL/opencl.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <vector>

namespace {

constexpr int kSize = 768;

constexpr const char* kSource = R"(
kernel void multiply(global const float* a, global const float* b, global float* c, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
})";

using Matrix = std::vector<float>;

/// Small whole numbers keep every sum exact, so the right product has one value in any order of operations.
Matrix randomMatrix(std::mt19937& random) {
  Matrix matrix(kSize * kSize);
  for (float& element : matrix) element = static_cast<float>(random() % 17) - 8;
  return matrix;
}

Matrix multiplyOnHost(const Matrix& a, const Matrix& b) {
  Matrix c(kSize * kSize);
  for (int row = 0; row < kSize; ++row) {
    for (int k = 0; k < kSize; ++k) {
      const float factor = a[row * kSize + k];
      for (int column = 0; column < kSize; ++column) c[row * kSize + column] += factor * b[k * kSize + column];
    }
  }
  return c;
}

template <typename Work>
double milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main() try {
  std::mt19937 random(1);
  const Matrix a = randomMatrix(random);
  const Matrix b = randomMatrix(random);
  Matrix c(kSize * kSize);
  const cl::Buffer aBuffer(a.begin(), a.end(), true);
  const cl::Buffer bBuffer(b.begin(), b.end(), true);
  const cl::Buffer cBuffer(c.begin(), c.end(), false);
  std::printf("Multiplying %d x %d matrices on %s\n", kSize, kSize,
              cl::Device::getDefault().getInfo<CL_DEVICE_NAME>().c_str());

  cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer, int> kernel(cl::Program(kSource, true), "multiply");
  const auto multiply = [&] {
    kernel(cl::EnqueueArgs(cl::NDRange(kSize, kSize)), aBuffer, bBuffer, cBuffer, kSize).wait();
  };
  const double first = milliseconds(multiply);
  double best = first;
  for (double spent = 0; spent < 1000;) {
    const double time = milliseconds(multiply);
    best = std::min(best, time);
    spent += time;
  }

  cl::copy(cBuffer, c.begin(), c.end());
  if (c != multiplyOnHost(a, b)) {
    std::puts("The product is wrong.");
    return 1;
  }
  std::printf("The product is right. First launch %.1f ms, best %.1f ms: %.0f GFLOP/s\n", first, best,
              2e-6 * kSize * kSize * kSize / best);
} catch (const cl::Error& error) {
  std::fprintf(stderr, "%s failed with %d\n", error.what(), error.err());
  return 1;
}
