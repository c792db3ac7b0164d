#include "compiler/spirv/respell.hpp"

#include <spirv/unified1/OpenCL.std.h>

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <map>
#include <string_view>

namespace lockstep {
namespace {

constexpr std::string_view kLibrary = "OpenCL.std";
constexpr size_t kVersionWord = 1;
constexpr size_t kBoundWord = 3;
constexpr uint32_t kFirstVersionThatListsAllVariables = 0x10400;

bool isDebugInfo(const spv_parsed_instruction_t& instruction) {
  if (instruction.opcode == spv::OpLine || instruction.opcode == spv::OpNoLine) return true;
  const spv_ext_inst_type_t set = instruction.ext_inst_type;
  return instruction.opcode == spv::OpExtInst &&
         (set == SPV_EXT_INST_TYPE_DEBUGINFO || set == SPV_EXT_INST_TYPE_OPENCL_DEBUGINFO_100 ||
          set == SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100);
}

bool isPrintf(const spv_parsed_instruction_t& instruction) {
  return instruction.opcode == spv::OpExtInst && instruction.ext_inst_type == SPV_EXT_INST_TYPE_OPENCL_STD &&
         instruction.words[4] == OpenCLLIB::Printf;
}

class Respeller {
 public:
  enum class Reader : uint8_t { Validator, Translator, TranslatorWithLines };

  Respeller(const SpirvWords& module, Reader reader)
      : reader_(reader), output_(module.begin(), module.begin() + kSpirvHeaderWords) {
    const auto onInstruction = [](void* self, const spv_parsed_instruction_t* instruction) {
      static_cast<Respeller*>(self)->add(*instruction);
      return SPV_SUCCESS;
    };
    const spvtools::Context context(kSpirvEnvironment);
    const spv_result_t result =
        spvBinaryParse(context.CContext(), this, module.data(), module.size(), nullptr, onInstruction, nullptr);
    if (result != SPV_SUCCESS) {
      output_ = module;
    } else if (reader == Reader::Validator && module[kVersionWord] >= kFirstVersionThatListsAllVariables) {
      completeInterfaces();
    }
  }

  SpirvWords take() { return std::move(output_); }

 private:
  void add(const spv_parsed_instruction_t& instruction) {
    const uint32_t type = instruction.type_id;
    const uint32_t id = instruction.result_id;
    const bool isForValidator = reader_ == Reader::Validator;
    if (reader_ != Reader::TranslatorWithLines && isDebugInfo(instruction)) return;
    if (isForValidator && isPrintf(instruction)) return emit(spv::OpUndef, {type, id});
    switch (instruction.opcode) {
      case spv::OpExtInstImport:
        if (std::string_view(reinterpret_cast<const char*>(&instruction.words[2])) == kLibrary) library_ = id;
        break;
      case spv::OpMemoryModel:
        if (library_ == 0 && !isForValidator) importLibrary();
        break;
      case spv::OpEntryPoint: entryPoints_.push_back(output_.size()); break;
      case spv::OpVariable:
        if (instruction.words[3] != spv::StorageClassFunction) variables_.push_back(id);
        break;
      case spv::OpTypeBool: scalarBits_[id] = 1; break;
      case spv::OpTypeFloat:
      case spv::OpTypeInt: scalarBits_[id] = instruction.words[2]; break;
      case spv::OpTypeStruct:
        if (instruction.num_words > 2) firstMembers_[id] = instruction.words[2];
        break;
      case spv::OpConstantNull:
        if (!scalarBits_.contains(type)) break;
        if (scalarBits_[type] == 1) return emit(spv::OpConstantFalse, {type, id});
        return scalarBits_[type] > 32 ? emit(spv::OpConstant, {type, id, 0, 0}) : emit(spv::OpConstant, {type, id, 0});
      case spv::OpIAddCarry:
      case spv::OpISubBorrow:
      case spv::OpUMulExtended:
      case spv::OpSMulExtended:
        if (isForValidator) break;
        return expandPair(instruction);
      default: break;
    }
    output_.insert(output_.end(), instruction.words, instruction.words + instruction.num_words);
  }

  /// Khronos's translator leaves out some of the variables that a kernel uses. To list more than those is allowed.
  void completeInterfaces() {
    // Last first, as an insertion moves what follows it.
    for (size_t index = entryPoints_.size(); index-- > 0;) {
      const auto entry = output_.begin() + static_cast<ptrdiff_t>(entryPoints_[index]);
      const auto end = entry + (*entry >> spv::WordCountShift);
      // The name ends with the first word whose last byte is zero.
      const auto listed = std::find_if(entry + 3, end, [](uint32_t word) { return word >> 24 == 0; }) + 1;
      SpirvWords missing = variables_;
      std::erase_if(missing, [&](uint32_t id) { return std::find(listed, end, id) != end; });
      if (end - entry + missing.size() > spv::OpCodeMask) continue;
      *entry += missing.size() << spv::WordCountShift;
      output_.insert(end, missing.begin(), missing.end());
    }
  }

  void importLibrary() {
    library_ = newId();
    SpirvWords operands(2 + kLibrary.size() / sizeof(uint32_t));
    operands[0] = library_;
    kLibrary.copy(reinterpret_cast<char*>(&operands[1]), kLibrary.size());
    emit(spv::OpExtInstImport, operands);
  }

  void expandPair(const spv_parsed_instruction_t& instruction) {
    const uint32_t pair = instruction.type_id;
    const uint32_t type = firstMembers_[pair];
    const uint32_t left = instruction.words[3];
    const uint32_t right = instruction.words[4];
    const auto call = [&](uint32_t function, uint32_t x, uint32_t y) {
      return compute(spv::OpExtInst, type, {library_, function, x, y});
    };
    // 1 if x > y, and else 0. It needs no Boolean type and no constant, which the module may lack.
    const auto exceeds = [&](uint32_t x, uint32_t y) {
      const uint32_t allOnes = compute(spv::OpBitwiseOr, type, {x, compute(spv::OpNot, type, {x})});
      const uint32_t one = compute(spv::OpSNegate, type, {allOnes});
      return call(OpenCLLIB::UMin, one, call(OpenCLLIB::USub_sat, x, y));
    };
    uint32_t low = 0;
    uint32_t high = 0;
    if (instruction.opcode == spv::OpIAddCarry) {
      low = compute(spv::OpIAdd, type, {left, right});
      high = exceeds(left, low);
    } else if (instruction.opcode == spv::OpISubBorrow) {
      low = compute(spv::OpISub, type, {left, right});
      high = exceeds(right, left);
    } else {
      low = compute(spv::OpIMul, type, {left, right});
      high = call(instruction.opcode == spv::OpUMulExtended ? OpenCLLIB::UMul_hi : OpenCLLIB::SMul_hi, left, right);
    }
    const uint32_t half = compute(spv::OpCompositeInsert, pair, {low, compute(spv::OpUndef, pair, {}), 0});
    emit(spv::OpCompositeInsert, {pair, instruction.result_id, high, half, 1});
  }

  uint32_t compute(spv::Op opcode, uint32_t type, SpirvWords operands) {
    const uint32_t id = newId();
    operands.insert(operands.begin(), {type, id});
    emit(opcode, operands);
    return id;
  }

  void emit(spv::Op opcode, const SpirvWords& operands) {
    output_.push_back((operands.size() + 1) << spv::WordCountShift | opcode);
    output_.insert(output_.end(), operands.begin(), operands.end());
  }

  uint32_t newId() { return output_[kBoundWord]++; }

  Reader reader_;
  SpirvWords output_;
  uint32_t library_ = 0;
  std::vector<size_t> entryPoints_;  ///< where they start in the output
  SpirvWords variables_;             ///< those outside functions
  // By the id of the type.
  std::map<uint32_t, uint32_t> scalarBits_;
  std::map<uint32_t, uint32_t> firstMembers_;
};

}  // namespace

SpirvWords respellForValidator(const SpirvWords& module) {
  return Respeller(module, Respeller::Reader::Validator).take();
}

SpirvWords respellForTranslator(const SpirvWords& module, bool keepLines) {
  return Respeller(module, keepLines ? Respeller::Reader::TranslatorWithLines : Respeller::Reader::Translator).take();
}

}  // namespace lockstep
