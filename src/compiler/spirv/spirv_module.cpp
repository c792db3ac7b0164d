#include "compiler/spirv/spirv_module.hpp"

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <span>

#include "compiler/build_error.hpp"
#include "compiler/spirv/respell.hpp"

namespace lockstep {
namespace {

using Instruction = std::span<uint32_t>;

constexpr uint32_t kNewestVersion = 0x10400;

SpirvWords wordsOf(const std::string& bytes) {
  SpirvWords words(bytes.size() / sizeof(uint32_t));
  if (words.size() < kSpirvHeaderWords) throw BuildError("the module is too short to be SPIR-V");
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

void validate(const SpirvWords& words) {
  spvtools::SpirvTools tools(kSpirvEnvironment);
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

void setOpcode(Instruction instruction, spv::Op opcode) {
  instruction[0] = (instruction[0] & ~spv::OpCodeMask) | opcode;
}

/// The declarations of a valid module, in place. The indices into them are those of SPIR-V's specification.
class Declarations {
 public:
  explicit Declarations(SpirvWords& words) : rest_(std::span(words).subspan(kSpirvHeaderWords)) {
    const spvtools::Context context(kSpirvEnvironment);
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
    return setOpcode(constant, value != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse);
  }
  const Instruction literal = constant.subspan(3);
  std::memcpy(literal.data(), &value, std::min(sizeof value, literal.size_bytes()));
}

/// Some releases of the translator drop the modes whose operands are ids, and others crash.
void useLiterals(Instruction mode, const Declarations& declarations) {
  switch (mode[2]) {
    case spv::ExecutionModeLocalSizeId: mode[2] = spv::ExecutionModeLocalSize; break;
    case spv::ExecutionModeLocalSizeHintId: mode[2] = spv::ExecutionModeLocalSizeHint; break;
    case spv::ExecutionModeSubgroupsPerWorkgroupId: mode[2] = spv::ExecutionModeSubgroupsPerWorkgroup; break;
    default: return;
  }
  setOpcode(mode, spv::OpExecutionMode);
  for (uint32_t& operand : mode.subspan(3)) {
    const Instruction constant = declarations.definition(operand);
    if (constant.empty() || (opcodeOf(constant) != spv::OpConstant && opcodeOf(constant) != spv::OpSpecConstant)) {
      throw BuildError("a size in an execution mode is computed, and must be a plain or specialization constant");
    }
    operand = constant[3];
  }
}

}  // namespace

SpirvCheckReply answer(const SpirvCheckRequest& request) {
  return replyOrLog<SpirvCheckReply>([&](SpirvCheckReply& reply) {
    SpirvWords words = respellForValidator(wordsOf(request.module));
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

std::string specialize(const std::string& module, const std::vector<SpecConstant>& values, bool keepLines) {
  SpirvWords words = respellForTranslator(wordsOf(module), keepLines);
  const Declarations declarations(words);
  declarations.forEachSpecConstant([&](uint32_t id, Instruction constant) {
    const auto given = std::ranges::find(values, id, &SpecConstant::id);
    if (given != values.end()) setDefault(constant, given->value);
  });
  for (const Instruction mode : declarations.all(spv::OpExecutionModeId)) useLiterals(mode, declarations);
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

}  // namespace lockstep
