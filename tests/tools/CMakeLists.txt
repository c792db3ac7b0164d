lockstep_add_tests(tools-tests)
target_compile_definitions(tools-tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}" C_COMPILER="${CMAKE_C_COMPILER}"
                           CXX_COMPILER="${CMAKE_CXX_COMPILER}" EXAMPLES_FOLDER="${PROJECT_SOURCE_DIR}/examples")
add_dependencies(tools-tests cl6x clocl ocl_util)
