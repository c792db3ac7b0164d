# What shows only from outside a process: its cache, its compilers and its exit.
add_executable(process-test-client client/client.cpp)
target_link_libraries(process-test-client PRIVATE lockstep-test-support)
set_target_properties(process-test-client PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

lockstep_add_tests(process-tests SANITIZE)
add_dependencies(process-tests process-test-client)
