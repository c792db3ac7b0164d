lockstep_add_tests(check-dsp-tests LIBRARIES check-test-fixture)
