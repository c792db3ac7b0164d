#include <algorithm>

#include "core/compiler_process.hpp"
#include "protocol/messages.hpp"
#include "protocol/serialization.hpp"
#include "tools/install.hpp"
#include "tools/profile/profile.hpp"

namespace lockstep::profile {
namespace {

/// Each takes a build, for which the user waits.
constexpr size_t kMostRemarkedKernels = 20;

/// Each call throws the reason, in words for the user, if it cannot do its work.
class Rebuilder {
 public:
  explicit Rebuilder(const Recipes& recipes) : recipes_(recipes) {}

  std::vector<Remark> remarksOn(const KernelProfile& kernel, const VariantProfile& variant) {
    const std::string& binary = withLines(recipes_.executables.at(kernel.binary));
    CpuVariantReply reply = ask(CpuVariantRequest{binary, kernel.name, variant.spec, {kernel.processor}});
    if (reply.sharedObject.empty()) throw std::runtime_error("it could not be compiled again");
    if (reply.traits.remarks.empty() && !recipes_.byBinary.contains(kernel.binary)) {
      throw std::runtime_error("its program was loaded as a binary, which has lines only if it was built with -g");
    }
    return std::move(reply.traits.remarks);
  }

 private:
  template <class SomeRequest>
  typename SomeRequest::Reply ask(const SomeRequest& request) {
    if (!compiler_ || compiler_->hasEnded()) compiler_.emplace(tools::installedCompiler());
    auto reply = deserialize<typename SomeRequest::Reply>(compiler_->exchange(serialize(Request(request)), {}));
    if (!reply) throw std::runtime_error("the compiler's reply is not understood");
    return std::move(*reply);
  }

  /// The binary itself, if this run has not made it.
  const std::string& withLines(const std::string& binary) {
    const Hash hash = hashOf(binary);
    // A link may give back one of its inputs, which then finds itself here.
    const auto [place, isNew] = rebuilt_.try_emplace(hash, binary);
    const auto recipe = recipes_.byBinary.find(hash);
    if (!isNew || recipe == recipes_.byBinary.end()) return place->second;
    try {
      return place->second = follow(recipe->second);
    } catch (const std::exception&) {
      rebuilt_.erase(place);
      throw;
    }
  }

  std::string follow(const Recipes::Recipe& recipe) {
    Request request = deserialize<Request>(recipe.request).value_or(Request{});
    ProgramReply reply;
    if (auto* link = std::get_if<LinkRequest>(&request)) {
      for (std::string& input : link->binaries) input = withLines(input);
      reply = ask(*link);
    } else {
      auto& compile = std::get<CompileRequest>(request);
      compile.keepLines = true;
      reply = ask(compile);
    }
    if (reply.binary.empty() || hashOfIncludedFiles(reply) != recipe.includedFiles) {
      throw std::runtime_error("files that its source includes have changed or gone since it was built");
    }
    return std::move(reply.binary);
  }

  const Recipes& recipes_;
  std::optional<CompilerProcess> compiler_;
  std::map<Hash, std::string> rebuilt_;
};

}  // namespace

void findRemarks(Profile& profile) {
  Rebuilder rebuilder(profile.recipes);
  size_t count = 0;
  for (KernelProfile& kernel : profile.kernels) {
    if (kernel.variants.empty() || !kernel.variants.front().isForCpu) continue;
    if (++count > kMostRemarkedKernels) {
      kernel.whyNoRemarks = "it is not among the " + std::to_string(kMostRemarkedKernels) + " longest kernels";
      continue;
    }
    // What tuning removes by itself is not worth an author's time.
    const auto tuned = std::ranges::find(kernel.variants, Tier::Tuned, [](const auto& each) { return each.spec.tier; });
    const size_t chosen = tuned != kernel.variants.end() ? tuned - kernel.variants.begin() : 0;
    try {
      kernel.remarks = rebuilder.remarksOn(kernel, kernel.variants[chosen]);
      kernel.remarkedVariant = chosen;
    } catch (const std::exception& error) {
      kernel.whyNoRemarks = error.what();
    }
  }
}

}  // namespace lockstep::profile
