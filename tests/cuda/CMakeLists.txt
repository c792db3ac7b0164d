# The GPU device against a stand-in for NVIDIA's driver. The tests link it, so the library finds it loaded.
add_library(mock-cuda SHARED mock/mock_cuda.cpp)
# Like the real driver, it has its own types behind the opaque handles, so their names do not match the caller's.
target_compile_options(mock-cuda PRIVATE -fno-sanitize=function)
set_target_properties(mock-cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/mock-cuda)

lockstep_add_tests(cuda-tests SANITIZE LIBRARIES mock-cuda)
add_dependencies(cuda-tests lockstep-command)

# The stand-in runs no kernels, but all else of the API works on it.
add_test(NAME api-tests.mock-gpu COMMAND api-tests --gtest_filter=Application*:Buffer*:Image*:Event*:Queue*:Svm*:*RandomGraph*)
set_tests_properties(api-tests.mock-gpu PROPERTIES LABELS sanitize
                     ENVIRONMENT "LOCKSTEP_TEST_DEVICES=gpu,cpu;LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/mock-cuda")
