foreach(name edma_copy overheads run_workload)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE opencl_bindings)
  # A static C++ runtime lets each platform load the libstdc++ that it was built against.
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

add_subdirectory(math)
