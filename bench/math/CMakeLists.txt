add_executable(math-bench EXCLUDE_FROM_ALL math_bench.cpp)
target_link_libraries(math-bench PRIVATE opencl_bindings)
set_target_properties(math-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
