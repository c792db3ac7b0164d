lockstep_add_tests(compiler-tests LIBRARIES lockstep_compiler)
add_dependencies(compiler-tests lockstep-compiler)
target_compile_definitions(compiler-tests PRIVATE WORKLOADS="${PROJECT_SOURCE_DIR}/bench/workloads")
