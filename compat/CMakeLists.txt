configure_file(CL/cl.hpp ${PROJECT_BINARY_DIR}/include/CL/cl.hpp COPYONLY)
install(FILES CL/cl.hpp DESTINATION include/CL)
