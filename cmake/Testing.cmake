enable_testing()
find_package(GTest REQUIRED)

# Declares a GoogleTest program from the .cpp files of the current folder.
#
#   lockstep_add_tests(NAME [SANITIZE] [SHARDS n] [LIBRARIES target...])
#
# ctest runs the program whole, or in n shards, because a process for each case would dominate the time.
# SANITIZE marks the runtime's tests, which the sanitizer presets build and run too.
function(lockstep_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg SANITIZE SHARDS LIBRARIES)
  if(NOT arg_SHARDS)
    set(arg_SHARDS 1)
  endif()

  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE lockstep-test-main ${arg_LIBRARIES})
  # A test's own code is mostly assertion macros, which take far longer to optimize than to run.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  if(arg_SANITIZE)
    set(labels sanitize)
    add_dependencies(sanitized-tests ${name})
  else()
    set(labels "")
  endif()

  set(shard 0)
  while(shard LESS arg_SHARDS)
    add_test(NAME ${name}.${shard} COMMAND ${name})
    set_tests_properties(${name}.${shard} PROPERTIES
      ENVIRONMENT "GTEST_TOTAL_SHARDS=${arg_SHARDS};GTEST_SHARD_INDEX=${shard}" TIMEOUT 600 LABELS "${labels}")
    math(EXPR shard "${shard} + 1")
  endwhile()
endfunction()
