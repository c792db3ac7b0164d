# find_package(Lockstep) gives:
#
#   Lockstep::lockstep, Lockstep::clocl, Lockstep::cl6x   the commands
#   Lockstep::ocl_util                                    the headers and libraries of a host program for the DSP
#   lockstep_add_dsp_kernel()                             see below
if(TARGET Lockstep::lockstep)
  return()
endif()

get_filename_component(Lockstep_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
foreach(_lockstep_command lockstep clocl cl6x)
  add_executable(Lockstep::${_lockstep_command} IMPORTED)
  set_target_properties(Lockstep::${_lockstep_command} PROPERTIES
    IMPORTED_LOCATION "${Lockstep_PREFIX}/bin/${_lockstep_command}")
endforeach()

add_library(Lockstep::ocl_util STATIC IMPORTED)
set_target_properties(Lockstep::ocl_util PROPERTIES
  IMPORTED_LOCATION "${Lockstep_PREFIX}/lib/libocl_util.a"
  INTERFACE_INCLUDE_DIRECTORIES "${Lockstep_PREFIX}/include"
  INTERFACE_LINK_LIBRARIES OpenCL)

#   lockstep_add_dsp_kernel(TARGET FILE.cl [C_SOURCES file...] [DEPENDS header...]
#                           [CLOCL_FLAGS flag...] [CL6X_FLAGS flag...])
#
# Compiles FILE.cl, with the plain C linked into it, to FILE.out and FILE.dsp_h in the current build folder. TARGET can
# include the header, and is linked with Lockstep::ocl_util.
function(lockstep_add_dsp_kernel target kernel)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "C_SOURCES;DEPENDS;CLOCL_FLAGS;CL6X_FLAGS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "lockstep_add_dsp_kernel: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  get_filename_component(kernel "${kernel}" ABSOLUTE)
  get_filename_component(stem "${kernel}" NAME_WLE)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${stem}")

  set(objects "")
  foreach(source IN LISTS arg_C_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME_WLE)
    # The number keeps apart sources of one name from different folders.
    list(LENGTH objects number)
    set(object "${output}.${number}.${name}.obj")
    add_custom_command(OUTPUT "${object}" DEPENDS "${source}" ${arg_DEPENDS} VERBATIM
      COMMAND Lockstep::cl6x ${arg_CL6X_FLAGS} -c "${source}" "--output_file=${object}")
    list(APPEND objects "${object}")
  endforeach()

  add_custom_command(OUTPUT "${output}.dsp_h" "${output}.out" DEPENDS "${kernel}" ${objects} ${arg_DEPENDS} VERBATIM
    COMMAND Lockstep::clocl --txt ${arg_CLOCL_FLAGS} "${kernel}" ${objects})
  target_sources(${target} PRIVATE "${output}.dsp_h")
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  # The property, unlike target_link_libraries, suits both of that command's signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Lockstep::ocl_util)
endfunction()
