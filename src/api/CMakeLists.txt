# The runtime: api, core and devices. Tests link the objects; applications load the library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../core/*.cpp ../devices/*.cpp)
add_library(lockstep_runtime OBJECT ${sources})
target_compile_definitions(lockstep_runtime PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
target_include_directories(lockstep_runtime PUBLIC ${PROJECT_SOURCE_DIR}/compat)
target_link_libraries(lockstep_runtime PUBLIC lockstep_protocol)

# The C++ runtime is private, so that the application's own cannot clash with it. -Bsymbolic keeps the dispatch table
# from binding to the loader's functions of the same names; nodelete keeps the code under our threads after a dlclose.
add_library(lockstep SHARED)
target_link_libraries(lockstep PRIVATE lockstep_runtime)
target_link_options(lockstep PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(NOT LOCKSTEP_SANITIZERS)
  # A private C++ runtime would hide its allocations and its guards of statics from the sanitizers.
  target_link_options(lockstep PRIVATE -static-libstdc++ -static-libgcc)
  # Or the loader would stand in for a missing entry point, and call itself without end.
  target_link_options(lockstep PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(lockstep PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS lockstep LIBRARY DESTINATION lib)
