install(CODE [[
  if(CMAKE_INSTALL_PREFIX MATCHES "^/usr/?$")
    message(FATAL_ERROR "An install in /usr would replace the system's CL/cl_ext.h. Choose another prefix.")
  endif()
]])

# Puts a file of this folder in the same place in the build tree and in an install.
function(provide file folder)
  cmake_path(GET file FILENAME name)
  configure_file(${file} ${PROJECT_BINARY_DIR}/${folder}/${name} COPYONLY)
  install(FILES ${file} DESTINATION ${folder})
endfunction()

foreach(header cl.hpp cl_1x_classes.hpp cl_32bit_sizes.hpp cl_ext.h cl_ext_ti.h)
  provide(CL/${header} include/CL)
endforeach()
provide(ocl_util.h include)
provide(make.inc share/lockstep)
provide(LockstepConfig.cmake lib/cmake/Lockstep)

# Static, so that a program needs no path to the install when it runs.
add_library(ocl_util STATIC ocl_util/error_texts.cpp ocl_util/host_extensions.c ocl_util/ocl_util.cpp)
target_include_directories(ocl_util SYSTEM PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ocl_util PUBLIC OpenCL)
set_target_properties(ocl_util PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS ocl_util DESTINATION lib)
