# Reaches the platform as an application does, through the system's loader. Needs no test framework.
add_library(lockstep-test-support STATIC environment.cpp session.cpp spirv.cpp)
target_include_directories(lockstep-test-support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(lockstep-test-support
  PUBLIC CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS
         CL_USE_DEPRECATED_OPENCL_1_2_APIS CL_USE_DEPRECATED_OPENCL_2_0_APIS CL_USE_DEPRECATED_OPENCL_2_2_APIS
  PRIVATE LOCKSTEP_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(lockstep-test-support PUBLIC OpenCL)

add_library(lockstep-test-main STATIC test_main.cpp)
target_link_libraries(lockstep-test-main PUBLIC lockstep-test-support GTest::gmock GTest::gtest)
