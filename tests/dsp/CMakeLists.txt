lockstep_add_tests(dsp-tests)
target_include_directories(dsp-tests PRIVATE ${PROJECT_SOURCE_DIR}/compat)
