add_library(check-test-fixture STATIC fixture/check_session.cpp)
target_link_libraries(check-test-fixture PUBLIC lockstep-test-main tools-records)
target_compile_options(check-test-fixture PRIVATE -O0)

lockstep_add_tests(check-tests LIBRARIES check-test-fixture)

add_test(NAME check-tests.bounds-tuned COMMAND check-tests --gtest_filter=*Bounds*)
set_tests_properties(check-tests.bounds-tuned PROPERTIES ENVIRONMENT LOCKSTEP_CODEGEN=tier=tuned)
