lockstep_add_tests(builtins-tests SHARDS 2)
target_compile_definitions(builtins-tests PRIVATE LOCKSTEP_CLANG="${LOCKSTEP_CLANG}")
# The host's conversions are the reference, under each rounding mode in turn.
target_compile_options(builtins-tests PRIVATE -frounding-math)

# The math built-ins take other paths on a CPU that has no FMA and coarser estimates.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME builtins-tests.math-without-fma COMMAND builtins-tests --gtest_filter=*MathTest*)
  set_tests_properties(builtins-tests.math-without-fma PROPERTIES ENVIRONMENT LOCKSTEP_CODEGEN=cpu=x86-64-v2)
  # So do the dot products, with SSE and with AVX2.
  foreach(level v2 v3)
    add_test(NAME builtins-tests.dot-products-${level} COMMAND builtins-tests --gtest_filter=*DotProduct*)
    set_tests_properties(builtins-tests.dot-products-${level} PROPERTIES ENVIRONMENT LOCKSTEP_CODEGEN=cpu=x86-64-${level})
  endforeach()
endif()
