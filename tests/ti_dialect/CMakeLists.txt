lockstep_add_tests(ti-dialect-tests)
add_dependencies(ti-dialect-tests lockstep-compiler)
