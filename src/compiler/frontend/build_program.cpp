#include "compiler/frontend/build_program.hpp"

#include <llvm/IR/Module.h>

#include "compiler/build_error.hpp"
#include "compiler/frontend/bitcode.hpp"
#include "compiler/frontend/clang_frontend.hpp"
#include "compiler/frontend/executable.hpp"
#include "compiler/frontend/kernel_signature.hpp"
#include "compiler/frontend/plain_types.hpp"
#include "compiler/frontend/relax_math.hpp"
#include "compiler/passes/debug_info.hpp"
#include "compiler/spirv/spirv_frontend.hpp"
#include "compiler/ti/link_for_dsp.hpp"
#include "protocol/program_binary.hpp"

namespace lockstep {
namespace {

std::string package(llvm::Module& module, ProgramBinary program, const DeviceDialect& dialect) {
  if (program.type == BinaryType::Executable) program.info = makeExecutable(module, dialect);
  program.needsDsp = dialect.tiDsp;
  program.bitcode = writeBitcode(module);
  return writeProgramBinary(program);
}

}  // namespace

ProgramReply answer(const CompileRequest& request) {
  return replyOrLog<ProgramReply>([&](ProgramReply& reply) {
    const BuildOptions options = parseBuildOptions(request.options, BuildStep::Compile, request.dialect.tiDsp);
    const bool isPlainC = request.language == SourceLanguage::PlainC;
    if (isPlainC && !request.dialect.tiDsp) throw BuildError("only the DSP takes plain C");
    llvm::LLVMContext context;
    const auto module = request.language == SourceLanguage::Spirv ? translateSpirv(request, options, context)
                                                                  : runClang(request, options, context, reply);
    if (module == nullptr) return;
    if (options.debugInfo) module->addModuleFlag(llvm::Module::Max, kDebuggerFlag, 1);
    usePlainTypes(*module);
    relaxMathCalls(*module, options.exactDivideAndSqrt);
    for (llvm::Function& function : *module) {
      if (options.maxRegisters == 0 || !isKernel(function)) continue;
      function.addFnAttr(kMaxRegistersAttribute, std::to_string(options.maxRegisters));
    }
    linkFiles(*module, options.linkInputs, request.workingDirectory, reply.includedFiles);
    const BinaryType type = request.link && !isPlainC ? BinaryType::Executable : BinaryType::CompiledObject;
    reply.binary = package(*module, {.type = type, .optimize = options.optimize}, request.dialect);
  });
}

ProgramReply answer(const LinkRequest& request) {
  return replyOrLog<ProgramReply>([&](ProgramReply& reply) {
    const BuildOptions options = parseBuildOptions(request.options, BuildStep::Link, request.dialect.tiDsp);
    ProgramBinary linked{.type = options.createLibrary ? BinaryType::Library : BinaryType::Executable};
    llvm::LLVMContext context;
    llvm::Module module("program", context);
    for (const std::string& binary : request.binaries) {
      const auto input = readProgramBinary(binary);
      if (!input || input->type == BinaryType::Executable) {
        throw BuildError("only compiled objects and libraries can be linked");
      }
      if (input->needsDsp && !request.dialect.tiDsp) throw BuildError("an object was compiled for the DSP");
      linked.optimize &= input->optimize;
      linkInto(module, openBitcode(input->bitcode, context), LinkScope::Everything);
    }
    reply.binary = package(module, linked, request.dialect);
  });
}

}  // namespace lockstep
