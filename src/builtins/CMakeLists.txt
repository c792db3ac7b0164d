# Compiles each OpenCL C file of the built-in library to device-neutral bitcode.
# The target lockstep-builtins-bitcode builds them all, and its property BITCODE_FILES lists them.
find_program(LOCKSTEP_CLANG clang-22 REQUIRED)
find_program(LOCKSTEP_OPT opt-22 REQUIRED)

# opencl-c.h declares every built-in, so that one can call another. With -fdeclare-opencl-builtins, defining one
# overload would hide the others.
set(flags
    --target=spir64 -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h -D__opencl_c_named_address_space_builtins=1
    -cl-fp32-correctly-rounded-divide-sqrt -ffp-contract=off -fno-strict-aliasing -fomit-frame-pointer -fno-ident
    -Wall -Wextra -Werror -Wno-c23-extensions -I${PROJECT_SOURCE_DIR}/src -O1 -Xclang -disable-llvm-passes
    -Xclang -no-enable-noundef-analysis -emit-llvm)
# Only tidying: InstCombine would hide strides behind shifts and invent odd integer widths, and the inliner would
# copy each scalar function into all its vector overloads.
set(passes "always-inline,function(sroa,lower-expect,early-cse,simplifycfg,instsimplify,adce),globaldce")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
foreach(source ${sources})
  string(REPLACE "/" "_" name ${source})
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(
    OUTPUT ${stem}.bc
    COMMAND ${LOCKSTEP_CLANG} ${flags} -MD -MF ${stem}.d -MT ${stem}.bc -c ${CMAKE_CURRENT_SOURCE_DIR}/${source}
            -o ${stem}.raw
    # opt always warns that it cannot generate code for spir64.
    COMMAND ${LOCKSTEP_OPT} -passes=${passes} -enable-noalias-to-md-conversion=false ${stem}.raw
            -o ${stem}.bc 2> ${stem}.log
    BYPRODUCTS ${stem}.raw ${stem}.log
    DEPENDS ${source}
    DEPFILE ${stem}.d
    COMMENT "Building OpenCL C bitcode ${source}"
    VERBATIM)
  list(APPEND bitcode_files ${stem}.bc)
endforeach()

add_custom_target(lockstep-builtins-bitcode DEPENDS ${bitcode_files})
set_target_properties(lockstep-builtins-bitcode PROPERTIES BITCODE_FILES "${bitcode_files}")
