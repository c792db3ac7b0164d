cmake_minimum_required(VERSION 3.25)
project(Lockstep VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The build tree has the layout of an install, so the library finds the compiler in the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
add_link_options(-fuse-ld=lld LINKER:--gc-sections)
include_directories(${PROJECT_SOURCE_DIR}/src)

# What a host program needs to use the C++ bindings through the system's loader.
add_library(opencl_bindings INTERFACE)
target_compile_definitions(opencl_bindings INTERFACE CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120
                           CL_HPP_TARGET_OPENCL_VERSION=120)
target_link_libraries(opencl_bindings INTERFACE OpenCL)

include(cmake/Sanitizers.cmake)
include(cmake/SpirvTranslator.cmake)
include(cmake/Testing.cmake)

file(GLOB parts CONFIGURE_DEPENDS src/*/CMakeLists.txt tests/*/CMakeLists.txt compat/CMakeLists.txt
     examples/CMakeLists.txt bench/CMakeLists.txt)
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
