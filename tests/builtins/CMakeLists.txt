lockstep_add_tests(builtins-tests SHARDS 2)
target_compile_definitions(builtins-tests PRIVATE LOCKSTEP_CLANG="${LOCKSTEP_CLANG}")
# The host's conversions are the reference, under each rounding mode in turn.
target_compile_options(builtins-tests PRIVATE -frounding-math)
