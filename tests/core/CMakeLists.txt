# The entry points are linked in, so these tests reach the runtime without the loader.
lockstep_add_tests(core-tests SANITIZE LIBRARIES lockstep_runtime)
