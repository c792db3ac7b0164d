# lockstep_compiler holds every source file below this folder but those of programs/, and brings LLVM with it.
find_package(LLVM 22.1 CONFIG REQUIRED HINTS /usr/lib/llvm-22)
find_package(CLI11 CONFIG REQUIRED)
find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(Threads REQUIRED)

set(targets X86 NVPTX)

# LLVM's CMake targets lead to its shared library, which takes longer to load than a kernel takes to compile.
# LLD resolves archives in any order, and takes from them only what is used.
file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
set(clang_archives CodeGen Frontend Options Parse Serialization Sema APINotes Edit Analysis ASTMatchers AST Support Lex
    Basic Driver AnalysisLifetimeSafety)
list(TRANSFORM clang_archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
add_library(lockstep_llvm INTERFACE)
target_include_directories(lockstep_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(lockstep_llvm INTERFACE ${clang_archives} ${LLVM_LIBRARY_DIR}/liblldELF.a
                      ${LLVM_LIBRARY_DIR}/liblldCommon.a ${llvm_archives} libz.a libzstd.a Threads::Threads)

# LLD's link-time optimizer, which never runs here, would drag in Polly and every back end.
set(left_out _Z18getPollyPluginInfov)
list(REMOVE_ITEM LLVM_TARGETS_TO_BUILD ${targets})
foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
  list(TRANSFORM LLVM_TARGETS_TO_BUILD REPLACE ".+" "LLVMInitialize\\0${part}" OUTPUT_VARIABLE names)
  list(APPEND left_out ${names})
endforeach()
list(TRANSFORM left_out REPLACE ".+" "LEFT_OUT(\\0)")
list(JOIN left_out "\n" left_out)
file(CONFIGURE OUTPUT left_out.inc CONTENT "${left_out}\n")

add_library(lockstep_module_tools OBJECT frontend/bitcode.cpp frontend/plain_types.cpp)
target_link_libraries(lockstep_module_tools PRIVATE lockstep_llvm)

add_executable(pack-builtins programs/pack_builtins.cpp)
target_link_libraries(pack-builtins PRIVATE lockstep_module_tools lockstep_protocol lockstep_llvm)
set_target_properties(pack-builtins PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(archive ${CMAKE_CURRENT_BINARY_DIR}/builtins.archive)
get_target_property(bitcode_files lockstep-builtins-bitcode BITCODE_FILES)
add_custom_command(
  OUTPUT ${archive}
  COMMAND pack-builtins ${archive} ${bitcode_files}
  DEPENDS pack-builtins lockstep-builtins-bitcode ${bitcode_files}
  COMMENT "Packing the built-in library"
  VERBATIM)

# The headers of TI's dialect are embedded too. The installed copies are for editors.
set(ti ${PROJECT_SOURCE_DIR}/src/builtins/ti)
file(GLOB ti_headers CONFIGURE_DEPENDS ${ti}/*.h ${PROJECT_SOURCE_DIR}/src/protocol/ti/*.h)
file(GLOB ti_libc_headers CONFIGURE_DEPENDS ${ti}/libc/*.h)
install(FILES ${ti_headers} DESTINATION share/lockstep/ti/include)
install(FILES ${ti_libc_headers} DESTINATION share/lockstep/ti/include/libc)
foreach(path ${ti_headers} ${ti_libc_headers})
  string(REGEX REPLACE ".*/ti/" "" name ${path})
  string(MAKE_C_IDENTIFIER ${name} symbol)
  string(APPEND ti_rows "TI_HEADER(${symbol}, \"${name}\", \"${path}\")\n")
endforeach()
file(CONFIGURE OUTPUT ti_headers.inc CONTENT "${ti_rows}")

set_source_files_properties(
  embedded_files.cpp
  PROPERTIES OBJECT_DEPENDS "${archive};${ti_headers};${ti_libc_headers};${ti}/library.c" COMPILE_DEFINITIONS
             "TI_LIBRARY=\"${ti}/library.c\";BUILTIN_ARCHIVE=\"${archive}\";CLANG_HEADERS=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include\"")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^programs/|^frontend/(bitcode|plain_types).cpp")
add_library(lockstep_compiler STATIC ${sources})
target_include_directories(lockstep_compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(lockstep_compiler PUBLIC lockstep_protocol lockstep_llvm
                      PRIVATE lockstep_module_tools SPIRV-Tools-static)

# At a fixed address and with no C++ runtime to load, the program starts without relocating anything.
add_executable(lockstep-compiler programs/compile_command.cpp programs/file_steps.cpp programs/main.cpp
               programs/pass_command.cpp programs/server.cpp programs/variant_command.cpp)
target_link_libraries(lockstep-compiler PRIVATE lockstep_compiler CLI11::CLI11)
target_link_options(lockstep-compiler PRIVATE -no-pie -static-libstdc++ -static-libgcc LINKER:--as-needed)
set_target_properties(lockstep-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/lockstep)
install(TARGETS lockstep-compiler DESTINATION libexec/lockstep)
