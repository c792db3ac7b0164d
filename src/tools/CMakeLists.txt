file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lockstep-command ${sources})
target_compile_definitions(lockstep-command PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(lockstep-command PRIVATE opencl_bindings)
# Parsing a few arguments takes no time, and optimizing the parser takes long.
target_compile_options(lockstep-command PRIVATE -O0)
set_target_properties(lockstep-command PROPERTIES OUTPUT_NAME lockstep)
install(TARGETS lockstep-command DESTINATION bin)
