lockstep_add_tests(api-tests SANITIZE)
