find_package(cereal CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(lockstep_protocol STATIC ${sources})
target_link_libraries(lockstep_protocol PRIVATE cereal::cereal)
