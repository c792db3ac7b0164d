find_package(nlohmann_json CONFIG REQUIRED)

add_executable(check-client client/client.cpp)
target_link_libraries(check-client PRIVATE lockstep-test-support)
set_target_properties(check-client PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

lockstep_add_tests(check-command-tests LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(check-command-tests check-client cl6x clocl lockstep-command)
