set(LOCKSTEP_SANITIZERS "" CACHE STRING "The value of -fsanitize, or nothing")
set(LOCKSTEP_NORMAL_BUILD "" CACHE PATH "The build whose compiler program a sanitized runtime uses")

# The runtime, and the tests that lockstep_add_tests marks with SANITIZE.
add_custom_target(sanitized-tests)
add_dependencies(sanitized-tests lockstep)

if(LOCKSTEP_SANITIZERS)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1")
  add_compile_options(-fsanitize=${LOCKSTEP_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${LOCKSTEP_SANITIZERS})

  set(compiler libexec/lockstep/lockstep-compiler)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/lockstep)
  file(CREATE_LINK ${LOCKSTEP_NORMAL_BUILD}/${compiler} ${PROJECT_BINARY_DIR}/${compiler} SYMBOLIC)
endif()
