#include "compiler/spirv/spirv_module.hpp"

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <cstring>
#include <span>

#include "compiler/build_error.hpp"

namespace lockstep {
namespace {

using Words = std::vector<uint32_t>;
using Instruction = std::span<uint32_t>;

/// The environments for OpenCL end at SPIR-V 1.2.
constexpr spv_target_env kEnvironment = SPV_ENV_UNIVERSAL_1_4;
constexpr uint32_t kNewestVersion = 0x10400;
constexpr size_t kHeaderWords = 5;

Words wordsOf(const std::string& bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  if (words.size() < kHeaderWords) throw BuildError("the module is too short to be SPIR-V");
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  if (words[0] == __builtin_bswap32(spv::MagicNumber)) {
    throw BuildError("the SPIR-V module is big-endian, and must have the host's byte order");
  }
  if (words[0] != spv::MagicNumber) throw BuildError("the module does not start with SPIR-V's magic number");
  if (bytes.size() % sizeof(uint32_t) != 0) throw BuildError("the SPIR-V module's length is not a multiple of 4");
  if (words[1] > kNewestVersion) {
    throw BuildError("the module is SPIR-V " + std::to_string(words[1] >> 16) + '.' +
                     std::to_string(words[1] >> 8 & 0xFF) + ", and the device takes 1.0 to 1.4");
  }
  return words;
}

void validate(const Words& words) {
  spvtools::SpirvTools tools(kEnvironment);
  std::string reason;
  tools.SetMessageConsumer([&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
    if (level <= SPV_MSG_ERROR) reason = message;
  });
  if (tools.Validate(words)) return;
  throw BuildError("the SPIR-V module is not valid: " + reason.erase(reason.find_last_not_of('\n') + 1));
}

spv::Op opcodeOf(Instruction instruction) {
  return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask);
}

/// The declarations of a valid module, in place. The indices into them are those of SPIR-V's specification.
class Declarations {
 public:
  explicit Declarations(Words& words) : rest_(std::span(words).subspan(kHeaderWords)) {
    const spvtools::Context context(kEnvironment);
    const auto onInstruction = [](void* self, const spv_parsed_instruction_t* parsed) {
      if (parsed->opcode == spv::OpFunction) return SPV_REQUESTED_TERMINATION;
      static_cast<Declarations*>(self)->add(*parsed);
      return SPV_SUCCESS;
    };
    spvBinaryParse(context.CContext(), this, words.data(), words.size(), nullptr, onInstruction, nullptr);
  }

  std::vector<Instruction> all(spv::Op opcode) const {
    const auto found = byOpcode_.find(opcode);
    return found != byOpcode_.end() ? found->second : std::vector<Instruction>{};
  }

  /// Empty if nothing outside the functions has the id.
  Instruction definition(uint32_t id) const {
    const auto found = byId_.find(id);
    return found != byId_.end() ? found->second : Instruction{};
  }

  /// Calls `visit` with the SpecId and the instruction of each constant that has one.
  void forEachSpecConstant(const auto& visit) const {
    for (const Instruction decoration : all(spv::OpDecorate)) {
      if (decoration[2] != spv::DecorationSpecId) continue;
      const Instruction constant = definition(decoration[1]);
      if (!constant.empty() && opcodeOf(constant) != spv::OpDecorationGroup) visit(decoration[3], constant);
    }
  }

 private:
  void add(const spv_parsed_instruction_t& parsed) {
    const Instruction instruction = rest_.first(parsed.num_words);
    rest_ = rest_.subspan(parsed.num_words);
    byOpcode_[opcodeOf(instruction)].push_back(instruction);
    if (parsed.result_id != 0) byId_[parsed.result_id] = instruction;
  }

  std::span<uint32_t> rest_;
  std::map<spv::Op, std::vector<Instruction>> byOpcode_;
  std::map<uint32_t, Instruction> byId_;
};

void checkModels(const Declarations& declarations) {
  const Instruction models = declarations.all(spv::OpMemoryModel).at(0);
  const auto isShader = [](Instruction entry) { return entry[1] != spv::ExecutionModelKernel; };
  if (models[2] != spv::MemoryModelOpenCL || std::ranges::any_of(declarations.all(spv::OpEntryPoint), isShader)) {
    throw BuildError("the SPIR-V module is a shader for Vulkan or OpenGL, and not a module for OpenCL");
  }
  if (models[1] != spv::AddressingModelPhysical64) {
    throw BuildError("the SPIR-V module does not have the device's 64-bit addresses; compile it for spirv64");
  }
}

void setDefault(Instruction constant, uint64_t value) {
  if (opcodeOf(constant) != spv::OpSpecConstant) {
    constant[0] = (constant[0] & ~spv::OpCodeMask) | (value != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse);
    return;
  }
  const Instruction literal = constant.subspan(3);
  std::memcpy(literal.data(), &value, std::min(sizeof value, literal.size_bytes()));
}

uint32_t sizeGivenBy(Instruction constant) {
  if (!constant.empty() && (opcodeOf(constant) == spv::OpConstant || opcodeOf(constant) == spv::OpSpecConstant)) {
    return constant[3];
  }
  throw BuildError(
      "a work-group size in the SPIR-V module is computed, and must be a plain or specialization constant");
}

}  // namespace

SpirvCheckReply answer(const SpirvCheckRequest& request) {
  return replyOrLog<SpirvCheckReply>([&](SpirvCheckReply& reply) {
    Words words = wordsOf(request.module);
    validate(words);
    const Declarations declarations(words);
    checkModels(declarations);
    declarations.forEachSpecConstant([&](uint32_t id, Instruction constant) {
      const bool isBoolean = opcodeOf(constant) != spv::OpSpecConstant;
      reply.specConstants.push_back({.id = id, .size = isBoolean ? 1 : declarations.definition(constant[1])[2] / 8});
    });
    reply.isValid = true;
  });
}

SpecializedModule specialize(const std::string& module, const std::vector<SpecConstant>& values) {
  Words words = wordsOf(module);
  const Declarations declarations(words);
  declarations.forEachSpecConstant([&](uint32_t id, Instruction constant) {
    const auto given = std::ranges::find(values, id, &SpecConstant::id);
    if (given != values.end()) setDefault(constant, given->value);
  });
  SpecializedModule result{{reinterpret_cast<const char*>(words.data()), module.size()}};
  for (const Instruction mode : declarations.all(spv::OpExecutionModeId)) {
    const bool isRequired = mode[2] == spv::ExecutionModeLocalSizeId;
    if (!isRequired && mode[2] != spv::ExecutionModeLocalSizeHintId) continue;
    const auto size = [&](size_t index) { return sizeGivenBy(declarations.definition(mode[index])); };
    for (const Instruction entry : declarations.all(spv::OpEntryPoint)) {
      if (entry[2] != mode[1]) continue;
      const auto* kernel = reinterpret_cast<const char*>(&entry[3]);
      result.groupSizes[{kernel, isRequired ? "reqd_work_group_size" : "work_group_size_hint"}] = {size(3), size(4),
                                                                                                   size(5)};
    }
  }
  return result;
}

}  // namespace lockstep
