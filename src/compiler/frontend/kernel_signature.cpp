#include "compiler/frontend/kernel_signature.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "compiler/address_spaces.hpp"
#include "compiler/build_error.hpp"
#include "protocol/launch_block.hpp"

using namespace llvm;

namespace lockstep {
namespace {

constexpr uint32_t kWordBytes = sizeof(KnownWord::value);
constexpr StringLiteral kRequiredSubGroupSize = "intel_reqd_sub_group_size";

StringRef argumentText(const Argument& argument, StringRef list) {
  return cast<MDString>(argument.getParent()->getMetadata(list)->getOperand(argument.getArgNo()))->getString();
}

uint32_t integerOperand(const MDNode& node, unsigned index) {
  return mdconst::extract<ConstantInt>(node.getOperand(index))->getZExtValue();
}

uint32_t imageType(StringRef type) {
  return StringSwitch<uint32_t>(type)
      .Case("image1d_t", CL_MEM_OBJECT_IMAGE1D)
      .Case("image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER)
      .Case("image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY)
      .Cases({"image2d_t", "image2d_depth_t"}, CL_MEM_OBJECT_IMAGE2D)
      .Cases({"image2d_array_t", "image2d_array_depth_t"}, CL_MEM_OBJECT_IMAGE2D_ARRAY)
      .Case("image3d_t", CL_MEM_OBJECT_IMAGE3D)
      .Default(0);
}

uint32_t accessQualifier(StringRef access) {
  return StringSwitch<uint32_t>(access)
      .Case("read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY)
      .Case("write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
      .Case("read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE)
      .Default(CL_KERNEL_ARG_ACCESS_NONE);
}

uint32_t typeQualifiers(StringRef words) {
  return (words.contains("const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
         (words.contains("restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
         (words.contains("volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

ArgKind kindOf(const Argument& argument) {
  if (!argument.getType()->isPointerTy() || argument.hasByValAttr()) return ArgKind::Value;
  const StringRef type = argumentText(argument, "kernel_arg_base_type");
  if (imageType(type) != 0) return ArgKind::Image;
  if (type == "sampler_t") return ArgKind::Sampler;
  switch (argument.getType()->getPointerAddressSpace()) {
    case kGlobalSpace: return ArgKind::GlobalPointer;
    case kConstantSpace: return ArgKind::ConstantPointer;
    case kLocalSpace: return ArgKind::LocalPointer;
    default:
      throw BuildError("argument '" + argumentText(argument, "kernel_arg_name").str() + "' of kernel '" +
                       argument.getParent()->getName().str() + "' needs pipes or device-side enqueue, which the " +
                       "device does not support");
  }
}

std::pair<uint64_t, Align> slotLayout(const Argument& argument, ArgKind kind) {
  if (kind == ArgKind::Image) return {sizeof(ImageDescriptor), Align::Of<ImageDescriptor>()};
  if (kind == ArgKind::Sampler) return {kWordBytes, Align(kWordBytes)};
  const DataLayout& layout = argument.getParent()->getDataLayout();
  if (Type* structure = argument.getParamByValType()) {
    // Only the parameter knows of an `aligned` attribute.
    return {layout.getTypeAllocSize(structure), argument.getParamAlign().valueOrOne()};
  }
  return {layout.getTypeAllocSize(argument.getType()), layout.getABITypeAlign(argument.getType())};
}

/// Gives the argument the first slot at or after `blockSize`, which then grows past it.
ArgInfo describeArgument(const Argument& argument, uint32_t& blockSize) {
  const ArgKind kind = kindOf(argument);
  const auto [size, alignment] = slotLayout(argument, kind);
  const auto offset = static_cast<uint32_t>(alignTo(blockSize, alignment));
  blockSize = alignTo(offset + size, kWordBytes);
  return {.kind = kind,
          .offset = offset,
          .size = static_cast<uint32_t>(size),
          .name = argumentText(argument, "kernel_arg_name").str(),
          .typeName = argumentText(argument, "kernel_arg_type").str(),
          .accessQualifier = accessQualifier(argumentText(argument, "kernel_arg_access_qual")),
          .typeQualifiers = typeQualifiers(argumentText(argument, "kernel_arg_type_qual")),
          .imageType = imageType(argumentText(argument, "kernel_arg_base_type"))};
}

std::string hintedTypeName(const MDNode& hint) {
  Type* type = cast<ValueAsMetadata>(hint.getOperand(0))->getType();
  constexpr std::array kIntegers = {"char", "short", "int", "long"};
  constexpr std::array kFloats = {"", "half", "float", "double"};
  const unsigned sizeClass = Log2_32(type->getScalarSizeInBits() / 8);
  std::string name = type->isIntOrIntVectorTy() ? kIntegers[sizeClass] : kFloats[sizeClass];
  if (type->isIntOrIntVectorTy() && integerOperand(hint, 1) == 0) name.insert(0, "u");
  if (auto* vector = dyn_cast<FixedVectorType>(type)) name += std::to_string(vector->getNumElements());
  return name;
}

std::string attributeText(const Function& kernel) {
  std::vector<std::string> attributes;
  for (const std::string name : {"reqd_work_group_size", "work_group_size_hint"}) {
    const MDNode* sizes = kernel.getMetadata(name);
    if (sizes == nullptr) continue;
    const auto size = [&](unsigned axis) { return std::to_string(integerOperand(*sizes, axis)); };
    attributes.push_back(name + "(" + size(0) + "," + size(1) + "," + size(2) + ")");
  }
  if (const MDNode* hint = kernel.getMetadata("vec_type_hint")) {
    attributes.push_back("vec_type_hint(" + hintedTypeName(*hint) + ")");
  }
  if (const MDNode* size = kernel.getMetadata(kRequiredSubGroupSize)) {
    attributes.push_back(kRequiredSubGroupSize.str() + "(" + std::to_string(integerOperand(*size, 0)) + ")");
  }
  return join(attributes, " ");
}

}  // namespace

bool isKernel(const Function& function) {
  return function.getCallingConv() == CallingConv::SPIR_KERNEL && !function.isDeclaration();
}

bool isImage(const Argument& kernelArgument) {
  return kindOf(kernelArgument) == ArgKind::Image;
}

KernelInfo describeSignature(const Function& kernel) {
  KernelInfo info{.name = kernel.getName().str(),
                  .attributes = attributeText(kernel),
                  .launchBlockSize = sizeof(LaunchHeader),
                  .needsUniformGroups = kernel.getFnAttribute("uniform-work-group-size").getValueAsBool()};
  for (const Argument& argument : kernel.args()) info.args.push_back(describeArgument(argument, info.launchBlockSize));
  if (const MDNode* sizes = kernel.getMetadata("reqd_work_group_size")) {
    info.requiredGroupSize = {integerOperand(*sizes, 0), integerOperand(*sizes, 1), integerOperand(*sizes, 2)};
  }
  if (const MDNode* size = kernel.getMetadata(kRequiredSubGroupSize))
    info.requiredSubGroupSize = integerOperand(*size, 0);
  return info;
}

}  // namespace lockstep
