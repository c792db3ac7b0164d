// Builds a kernel that calls every built-in that Clang's header declares for the features the device reports.
#include <algorithm>
#include <set>
#include <sstream>

#include "support/cl_test.hpp"

namespace lockstep::test {
namespace {

class Overloads : public ClTest, public testing::WithParamInterface<const char*> {
 protected:
  /// Clang's declarations of the built-ins, after preprocessing.
  std::string declarations(const std::string& standard) {
    std::string extensions = "-all";
    std::string macros;
    for (const cl_device_info query : {CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_OPENCL_C_FEATURES}) {
      for (const cl_name_version& item : infoArray<cl_name_version>(clGetDeviceInfo, device(), query)) {
        extensions += std::string(",+") + item.name;
        // Clang does not know these features, but its header does.
        if (std::string_view(item.name).starts_with("__opencl_c_ext_") && standard.ends_with("3.0"))
          macros += std::string(" -D") + item.name;
      }
    }
    const CommandResult result = runShell(LOCKSTEP_CLANG " -x cl --target=spir64 -cl-no-stdinc -E -P " + standard +
                                          " -include opencl-c.h -Xclang -cl-ext=" + extensions + macros + " /dev/null");
    EXPECT_EQ(result.status, 0) << result.output;
    return result.output;
  }
};

/// Images and samplers cannot be made from a zero, so they are added to the kernel's `parameters`.
std::string argumentFor(const std::string& parameter, std::set<std::string>& parameters) {
  static const std::set<std::string> kQualifiers{
      "const",     "volatile",   "__global",   "__local",     "__constant",   "__private",    "__generic",
      "read_only", "write_only", "read_write", "__read_only", "__write_only", "__read_write", "unsigned"};
  const size_t star = parameter.find('*');
  if (star != std::string::npos) return "(" + parameter.substr(0, star) + "*)0";
  std::istringstream words(parameter);
  std::string type;
  std::string word;
  while (words >> word) {
    type += word + " ";
    if (!kQualifiers.contains(word)) break;
  }
  if (word == "void") return "";
  if (!word.starts_with("image") && word != "sampler_t") return "(" + type + ")0";
  std::string name = "the_" + type;
  std::ranges::replace(name, ' ', '_');
  parameters.insert(type + name);
  return name;
}

TEST_P(Overloads, AllThatClangDeclaresAreDefined) {
  const std::string standard = std::string("-cl-std=") + GetParam();
  std::istringstream header(declarations(standard));
  std::set<std::string> parameters;
  std::string calls;
  size_t count = 0;
  for (std::string declaration; std::getline(header, declaration, ';');) {
    // The header declares depth images for every device that has images.
    if (declaration.find("overloadable") == std::string::npos || declaration.find("_depth_t") != std::string::npos)
      continue;
    const size_t open = declaration.rfind('(');
    const size_t name = declaration.find_last_of(" \n*", open - 2) + 1;
    std::istringstream list(declaration.substr(open + 1, declaration.rfind(')') - open - 1));
    calls += declaration.substr(name, open + 1 - name);
    for (std::string parameter; std::getline(list, parameter, ',');) {
      calls += argumentFor(parameter, parameters) + (list.eof() ? "" : ", ");
    }
    calls += ");\n";
    ++count;
  }
  ASSERT_GT(count, 9000);

  std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void test(int unused";
  for (const std::string& parameter : parameters) source += ", " + parameter;
  EXPECT_NO_THROW(buildProgram(source + ") {\n" + calls + "}", standard + " -w"));
}

INSTANTIATE_TEST_SUITE_P(Versions, Overloads, testing::Values("CL1.2", "CL3.0"));

}  // namespace
}  // namespace lockstep::test
