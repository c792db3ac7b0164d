#include "protocol/serialization.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "protocol/check_report.hpp"
#include "protocol/messages.hpp"
#include "protocol/program_binary.hpp"

/// Lists a structure's fields. The structured binding stops compiling when the structure gains one.
#define FIELDS(Type, ...)                         \
  template <class Archive>                        \
  void serialize(Archive& archive, Type& value) { \
    auto& [__VA_ARGS__] = value;                  \
    archive(__VA_ARGS__);                         \
  }

namespace lockstep {

// These four are the program binary format. A change needs a new format version, and a reader for the old one.
FIELDS(ArgInfo, kind, offset, size, name, typeName, accessQualifier, typeQualifiers, imageType)
FIELDS(KernelInfo, name, attributes, args, launchBlockSize, requiredGroupSize, staticLocalBytes, privateBytes,
       needsUniformGroups, usesPrintf, maxGroupSize, requiredSubGroupSize)
FIELDS(ProgramInfo, kernels, printfFormats, globalVariableBytes, initializer, finalizer)
FIELDS(ProgramBinary, type, optimize, needsDsp, info, bitcode)

FIELDS(Hash, high, low)
FIELDS(KnownWord, offset, word)
FIELDS(ForcedGang, lanes, columns, rows)
FIELDS(CodeSpec, tier, candidate, facts, knownWords, forcedGang, checks)
FIELDS(SourceLocation, file, line, column, function, text)
FIELDS(Remark, kind, chain, advice)
FIELDS(CheckSite, kind, space, alignment, size, chain)
FIELDS(CheckVariable, name, space, size, offset)
FIELDS(CheckTraits, sites, variables, writtenObjects, writesUnknownObjects)
FIELDS(VariantTraits, tilesFreely, grain, itemsPerThread, arenaFixedBytes, arenaBytesPerItem, candidateCount,
       usefulWords, hostImports, plan, check, remarks)
FIELDS(DeviceDialect, extensions, features, maxLocalBytes, maxPrivateBytes, maxGlobalVariableBytes, inlinePtx, tiDsp,
       subGroupSizes, openClVersion)
FIELDS(SpecConstant, id, size, bits)
FIELDS(SpirvCheckReply, isValid, specConstants, log)
FIELDS(SpirvCheckRequest, module)
FIELDS(EmbeddedHeader, name, text)
FIELDS(IncludedFile, path, hash)
FIELDS(ProgramReply, binary, log, includedFiles, cacheable)
FIELDS(CompileRequest, source, options, headers, workingDirectory, dialect, link, language, sourceName, keepLines,
       specConstants, translator)
FIELDS(LinkRequest, binaries, options, dialect)
FIELDS(CpuTarget, name, features)
FIELDS(CpuVariantReply, sharedObject, traits, log)
FIELDS(CpuVariantRequest, binary, kernel, spec, cpu, sourceFolder)
FIELDS(GpuTarget, architecture, maxPtxVersion)
FIELDS(GpuVariantReply, ptx, traits, log)
FIELDS(GpuVariantRequest, binary, kernel, spec, gpu)
FIELDS(ReportAccess, action, chain, item, group, hasItem)
FIELDS(ReportObject, role, name, space, size)
FIELDS(Report, kind, severity, message, kernel, accesses, relation, object, offset, size, call, code, key, isAboutLeak)

template <class T>
std::string serialize(const T& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  archive(value);
  return std::move(stream).str();
}

template <class T>
std::optional<T> deserialize(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  T value;
  try {
    cereal::BinaryInputArchive archive(stream);
    archive(value);
  } catch (const std::exception&) {
    return std::nullopt;
  }
  if (stream.peek() != std::istringstream::traits_type::eof()) return std::nullopt;
  return value;
}

#define INSTANTIATE(Type)                      \
  template std::string serialize(const Type&); \
  template std::optional<Type> deserialize(std::string_view);

INSTANTIATE(Request)
INSTANTIATE(ProgramReply)
INSTANTIATE(CpuVariantReply)
INSTANTIATE(GpuVariantReply)
INSTANTIATE(SpirvCheckReply)
INSTANTIATE(CodeSpec)
INSTANTIATE(ProgramBinary)
INSTANTIATE(Report)

}  // namespace lockstep
