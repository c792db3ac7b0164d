# `lockstep profile`, on an application whose commands are known.
add_executable(profile-test-client client/client.cpp)
target_link_libraries(profile-test-client PRIVATE lockstep-test-support)
target_compile_options(profile-test-client PRIVATE -O0)
set_target_properties(profile-test-client PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

find_package(nlohmann_json CONFIG REQUIRED)
lockstep_add_tests(profile-tests LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(profile-tests lockstep-command mock-cuda profile-test-client)
