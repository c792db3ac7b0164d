#include "compiler/frontend/build_program.hpp"

#include <llvm/IR/Module.h>

#include "compiler/build_error.hpp"
#include "compiler/frontend/bitcode.hpp"
#include "compiler/frontend/clang_frontend.hpp"
#include "compiler/frontend/executable.hpp"
#include "compiler/frontend/kernel_signature.hpp"
#include "compiler/frontend/plain_types.hpp"
#include "compiler/frontend/relax_math.hpp"
#include "protocol/program_binary.hpp"

namespace lockstep {
namespace {

std::string package(llvm::Module& module, ProgramBinary program, const DeviceDialect& dialect) {
  if (program.type == BinaryType::Executable) program.info = makeExecutable(module, dialect);
  program.bitcode = writeBitcode(module);
  return writeProgramBinary(program);
}

}  // namespace

ProgramReply answer(const CompileRequest& request) {
  return replyOrLog<ProgramReply>([&](ProgramReply& reply) {
    const BuildOptions options = parseBuildOptions(request.options, BuildStep::Compile);
    llvm::LLVMContext context;
    const auto module = runClang(request, options, context, reply);
    if (module == nullptr) return;
    usePlainTypes(*module);
    relaxMathCalls(*module, options.exactDivideAndSqrt);
    for (llvm::Function& function : *module) {
      if (options.maxRegisters == 0 || !isKernel(function)) continue;
      function.addFnAttr(kMaxRegistersAttribute, std::to_string(options.maxRegisters));
    }
    const BinaryType type = request.link ? BinaryType::Executable : BinaryType::CompiledObject;
    reply.binary = package(*module, {.type = type, .optimize = options.optimize}, request.dialect);
  });
}

ProgramReply answer(const LinkRequest& request) {
  return replyOrLog<ProgramReply>([&](ProgramReply& reply) {
    const BuildOptions options = parseBuildOptions(request.options, BuildStep::Link);
    ProgramBinary linked{.type = options.createLibrary ? BinaryType::Library : BinaryType::Executable};
    llvm::LLVMContext context;
    llvm::Module module("program", context);
    for (const std::string& binary : request.binaries) {
      const auto input = readProgramBinary(binary);
      if (!input || input->type == BinaryType::Executable) {
        throw BuildError("only compiled objects and libraries can be linked");
      }
      linked.optimize &= input->optimize;
      linkInto(module, openBitcode(input->bitcode, context), LinkScope::Everything);
    }
    reply.binary = package(module, linked, request.dialect);
  });
}

}  // namespace lockstep
