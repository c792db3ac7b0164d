lockstep_add_tests(compiler-tests LIBRARIES lockstep_compiler)
add_dependencies(compiler-tests lockstep-compiler)
