lockstep_add_tests(core-tests SANITIZE LIBRARIES lockstep_runtime)
