#include "builtins/elementwise.hpp"

#include <array>
#include <regex>
#include <sstream>

namespace lockstep::test {

std::string elementwiseKernel(const std::string& result, const std::string& argument,
                              const std::vector<std::string>& expressions) {
  // The widths take turns, starting at one that depends on the types, so that few kernels cover them all.
  constexpr std::array kWidths{2, 3, 4, 2, 3, 8, 16};
  size_t turn = result.size() + argument.size() + argument[0];
  const std::regex widthMark("#");

  std::ostringstream source;
  source << "typedef " << argument << " T;\n"
         << "kernel void test(global " << result << "* out, global T* xs, global T* ys, global T* zs) {\n"
         << "  size_t i = get_global_id(0), count = get_global_size(0);\n";
  for (const std::string& expression : expressions) {
    const std::string n = std::to_string(kWidths[turn++ % kWidths.size()]);
    source << "  { T x = xs[i], y = ys[i], z = zs[i]; out[i] = " << std::regex_replace(expression, widthMark, "")
           << "; }\n  if (i < count / " << n << ") {\n    " << argument << n << " x = vload" << n
           << "(i, xs), y = vload" << n << "(i, ys), z = vload" << n << "(i, zs);\n    vstore" << n << "("
           << std::regex_replace(expression, widthMark, n) << ", i, out + count);\n  }\n  out += 2 * count;\n";
  }
  source << "}\n";
  return source.str();
}

}  // namespace lockstep::test
