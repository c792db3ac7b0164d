add_library(tools-common STATIC install.cpp ti/dsp_compiler.cpp)
target_compile_definitions(tools-common PUBLIC LOCKSTEP_VERSION="${PROJECT_VERSION}")
# Parsing a few arguments takes no time, and optimizing the parser takes long.
target_compile_options(tools-common PUBLIC -O0)

find_package(nlohmann_json CONFIG REQUIRED)

# Tests read records too.
add_library(tools-records STATIC record_folder.cpp check/findings.cpp ../core/file_descriptor.cpp)
target_link_libraries(tools-records PUBLIC lockstep_protocol)
target_compile_options(tools-records PRIVATE -O0)

file(GLOB command_sources CONFIGURE_DEPENDS *.cpp check/*.cpp profile/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/(install|record_folder|findings)\\.cpp$")
add_executable(lockstep-command ${command_sources} ../core/compiler_process.cpp)
target_include_directories(lockstep-command SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/compat)
target_link_libraries(lockstep-command PRIVATE nlohmann_json::nlohmann_json opencl_bindings tools-common tools-records)
set_target_properties(lockstep-command PROPERTIES OUTPUT_NAME lockstep)

foreach(name clocl cl6x)
  add_executable(${name} ti/${name}.cpp)
  target_link_libraries(${name} PRIVATE tools-common)
endforeach()

install(TARGETS lockstep-command clocl cl6x DESTINATION bin)
