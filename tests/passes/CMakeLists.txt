lockstep_add_tests(passes-tests LIBRARIES lockstep_compiler)
add_dependencies(passes-tests lockstep-compiler)
