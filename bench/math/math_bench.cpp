// Times every math built-in on each OpenCL platform that the loader shows, and compares the others with Lockstep.
#include <CL/opencl.hpp>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <limits>
#include <random>
#include <regex>
#include <string>
#include <vector>

namespace {

constexpr size_t kWorkItems = 1 << 15;
constexpr int kCallsPerItem = 64;

struct Case {
  std::string name, type, arguments;
  double low, high;  // the range of x
};

std::vector<Case> allCases() {
  struct Family {
    std::vector<std::string> names;
    std::string arguments;
    double low, high;
  };
  const std::vector<Family> families = {
      {{"acos", "acospi", "asin", "asinpi", "atanh"}, "x", -0.99, 0.99},
      {{"acosh"}, "x", 1, 100},
      {{"erf", "erfc", "tanh"}, "x", -4, 4},
      {{"cosh", "exp", "exp2", "exp10", "expm1", "sinh"}, "x", -20, 20},
      {{"lgamma", "tgamma"}, "x", 0.01, 20},
      {{"lgamma_r"}, "x, &i", 0.01, 20},
      {{"log", "log2", "log10", "log1p", "rsqrt", "sqrt", "recip"}, "x", 0.01, 100},
      {{"asinh", "atan", "atanpi", "cbrt", "cos", "cospi", "sin", "sinpi", "tan", "tanpi"}, "x", -100, 100},
      {{"ceil", "fabs", "floor", "ilogb", "logb", "rint", "round", "trunc"}, "x", -100, 100},
      {{"atan2", "atan2pi", "divide", "fmod", "hypot", "remainder"}, "x, y", -100, 100},
      {{"copysign", "fdim", "fmax", "fmin", "maxmag", "minmag", "nextafter"}, "x, y", -100, 100},
      {{"pow", "powr"}, "x, y", 0.01, 100},
      {{"ldexp", "pown", "rootn"}, "x, n", 0.01, 100},
      {{"fma", "mad"}, "x, y, y", -100, 100},
      {{"fract", "modf", "sincos"}, "x, &r", -100, 100},
      {{"frexp"}, "x, &i", -100, 100},
      {{"remquo"}, "x, y, &i", -100, 100},
      {{"nan"}, "BITS(x)", -100, 100},
  };
  const std::regex hasReducedForms("cos|divide|exp|exp2|exp10|log|log2|log10|powr|recip|rsqrt|sin|sqrt|tan");
  std::vector<Case> cases;
  for (const Family& family : families) {
    for (const std::string& name : family.names) {
      const auto add = [&](const std::string& prefix, const std::string& type) {
        cases.push_back({prefix + name, type, family.arguments, family.low, family.high});
      };
      for (const char* type : {"float", "double"}) add("", type);
      if (!std::regex_match(name, hasReducedForms)) continue;
      for (const char* prefix : {"native_", "half_"}) add(prefix, "float");
    }
  }
  return cases;
}

// Both arguments change from call to call, so nothing can be hoisted, and the calls do not depend on each other.
constexpr const char* kKernel = R"(
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define divide(x, y) ((x) / (y))
#define recip(x) (1 / (x))
kernel void timed(global const float2* random, global REAL* out, float low, float high, int calls) {
  const float2 seed = random[get_global_id(0)];
  const REAL step = (high - low) * 1e-5f;
  REAL x = low + (high - low) * 0.999f * seed.x, y = 0.5f + 7 * seed.y, sum = 0;
  int n = 2 + (int)(seed.y * 8), integers = 0;
  for (int call = 0; call < calls; ++call) {
    REAL r = -0.0f;  // costs no addition in a function that does not set it
    int i = 0;
    sum += CALL;
    sum += r;
    integers += i;
    x += step;
    y += 0.001f;
    n ^= 1;
  }
  out[get_global_id(0)] = sum + integers;
})";

class Timer {
 public:
  explicit Timer(const cl::Platform& platform)
      : context_(firstDevice(platform)), queue_(context_), out_(context_, CL_MEM_WRITE_ONLY, kWorkItems * 8) {
    std::mt19937 engine(kWorkItems);
    std::vector<float> random(2 * kWorkItems);
    for (float& value : random) value = std::uniform_real_distribution<float>()(engine);
    random_ = cl::Buffer(context_, random.begin(), random.end(), true);
  }

  /// The best of the launches that fit in `duration`, in nanoseconds a call.
  double time(const Case& test, std::chrono::milliseconds duration) {
    using Clock = std::chrono::steady_clock;
    const cl::Program program(context_, "#define REAL " + test.type + "\n#define CALL " + test.name + "(" +
                                            test.arguments + ")\n#define BITS " +
                                            (test.type == "float" ? "as_uint" : "as_ulong") + kKernel);
    program.build();
    cl::KernelFunctor<cl::Buffer, cl::Buffer, float, float, int> kernel(program, "timed");
    const auto launch = [&] {
      const auto start = Clock::now();
      kernel(cl::EnqueueArgs(queue_, kWorkItems, 256), random_, out_, static_cast<float>(test.low),
             static_cast<float>(test.high), kCallsPerItem)
          .wait();
      return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
    };
    double best = launch();
    for (const auto end = Clock::now() + duration; Clock::now() < end;) best = std::min(best, launch());
    return best / (kWorkItems * kCallsPerItem);
  }

 private:
  static cl::Device firstDevice(const cl::Platform& platform) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    return devices.at(0);
  }

  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Buffer random_, out_;
};

void compare(const std::vector<Case>& cases, std::chrono::milliseconds duration) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::ranges::partition(
      platforms, [](const cl::Platform& platform) { return platform.getInfo<CL_PLATFORM_NAME>() == "Lockstep"; });
  std::vector<Timer> timers(platforms.begin(), platforms.end());

  std::printf("Nanoseconds a call on the whole device; in brackets, as a multiple of the first column.\n%-22s", "");
  for (const cl::Platform& platform : platforms) std::printf("%18.17s", platform.getInfo<CL_PLATFORM_NAME>().c_str());
  std::vector<double> logSums(timers.size());
  std::vector<double> lowest(timers.size(), std::numeric_limits<double>::infinity());
  for (const Case& test : cases) {
    std::printf("\n%-15s%-7s", test.name.c_str(), test.type.c_str());
    double first = 0;
    for (size_t column = 0; column < timers.size(); ++column) {
      const double time = timers[column].time(test, duration);
      if (column == 0) first = time;
      logSums[column] += std::log(time / first);
      lowest[column] = std::min(lowest[column], time / first);
      std::printf("%10.3f (%5.2f)", time, time / first);
    }
    std::fflush(stdout);
  }
  std::printf("\n%-22s", "geomean");
  for (const double sum : logSums) std::printf("%17.2f ", std::exp(sum / static_cast<double>(cases.size())));
  std::printf("\n%-22s", "lowest");
  for (const double ratio : lowest) std::printf("%17.2f ", ratio);
  std::printf("\n");
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Times the math built-ins on every OpenCL platform");
  std::string filter = ".*";
  unsigned milliseconds = 100;
  app.add_option("filter", filter, "A regular expression for the whole names of the functions to time");
  app.add_option("--milliseconds", milliseconds, "How long to run each function on each platform")
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  std::vector<Case> cases = allCases();
  const std::regex wanted(filter);
  std::erase_if(cases, [&](const Case& test) { return !std::regex_match(test.name, wanted); });
  if (cases.empty()) throw std::runtime_error("no function matches " + filter);
  compare(cases, std::chrono::milliseconds(milliseconds));
  return 0;
} catch (const cl::Error& error) {
  std::fprintf(stderr, "\nmath-bench: %s failed with error %d\n", error.what(), error.err());
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "\nmath-bench: %s\n", error.what());
  return 1;
}
