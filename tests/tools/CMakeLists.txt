lockstep_add_tests(tools-tests)
target_compile_definitions(tools-tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}" CXX_COMPILER="${CMAKE_CXX_COMPILER}")
