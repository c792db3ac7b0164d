# Makes SPIR-V of the files in modules/: with Clang 15 and Khronos's translator, and with LLVM's own back end.
find_program(LOCKSTEP_OLD_CLANG clang-15 REQUIRED)
find_program(LOCKSTEP_OLD_TRANSLATOR llvm-spirv-15 REQUIRED)
find_program(LOCKSTEP_SPIRV_AS spirv-as REQUIRED)

function(add_module source name)
  add_custom_command(OUTPUT ${name} ${ARGN} DEPENDS ${source} VERBATIM)
  set(modules ${modules} ${name} PARENT_SCOPE)
endfunction()

function(add_translated_module source name)
  add_module(${source} ${name}
    COMMAND ${LOCKSTEP_OLD_CLANG} --target=spir64 -cl-std=CL2.0 -Xclang -disable-O0-optnone -fno-discard-value-names
            ${ARGN} -emit-llvm -c ${source} -o ${name}.bc
    # It cannot store a kernel's image in a variable.
    COMMAND ${LOCKSTEP_OLD_TRANSLATOR} --spirv-mem2reg ${name}.bc -o ${name})
  set(modules ${modules} PARENT_SCOPE)
endfunction()

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/modules)
foreach(level O0 O2)
  add_translated_module(${folder}/kernels.cl translator_${level}.spv -${level})
  add_module(${folder}/kernels.cl back_end_${level}.spv COMMAND ${LOCKSTEP_CLANG} --target=spirv64 -cl-std=CL2.0
             -${level} -c ${folder}/kernels.cl -o back_end_${level}.spv)
endforeach()
add_translated_module(${folder}/parts.cl parts.spv -O0 -g)

file(GLOB listings CONFIGURE_DEPENDS ${folder}/*.spvasm)
foreach(listing ${listings})
  cmake_path(GET listing STEM name)
  add_module(${listing} ${name}.spv COMMAND ${LOCKSTEP_SPIRV_AS} --target-env spv1.4 ${listing} -o ${name}.spv)
endforeach()
configure_file(modules/kernels.cl kernels.cl COPYONLY)

add_custom_target(spirv-modules DEPENDS ${modules})
lockstep_add_tests(spirv-tests SANITIZE)
add_dependencies(spirv-tests spirv-modules)
