# Tests that need a real GPU, and the other suites once more on it. Without one they count as skipped.
lockstep_add_tests(gpu-tests)
add_test(NAME api-tests.gpu COMMAND api-tests)
add_test(NAME builtins-tests.gpu COMMAND builtins-tests --gtest_filter=-*Overloads*)
set_tests_properties(gpu-tests.0 api-tests.gpu builtins-tests.gpu PROPERTIES
                     ENVIRONMENT LOCKSTEP_TEST_DEVICES=gpu,cpu SKIP_RETURN_CODE 77 TIMEOUT 600 RESOURCE_LOCK gpu)
