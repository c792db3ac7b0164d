# The build tree and its installs get a link to the llvm-spirv that scripts/install-translator provides, or to another
# that translates all of SPIR-V 1.4. Where there is none, or the link leads nowhere, the runtime searches the PATH.
set(data_home "$ENV{XDG_DATA_HOME}")
if(NOT data_home)
  set(data_home "$ENV{HOME}/.local/share")
endif()
if(EXISTS "$ENV{LOCKSTEP_SPIRV_TRANSLATOR}")
  file(REAL_PATH "$ENV{LOCKSTEP_SPIRV_TRANSLATOR}" translator)
endif()
find_program(translator NAMES llvm-spirv-22 llvm-spirv-21 llvm-spirv-20 llvm-spirv-19
             HINTS ${data_home}/lockstep/translator/bin NO_CACHE)

set(translator_link ${PROJECT_BINARY_DIR}/libexec/lockstep/llvm-spirv)
if(translator)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/lockstep)
  file(CREATE_LINK ${translator} ${translator_link} SYMBOLIC)
endif()
install(FILES ${translator_link} DESTINATION libexec/lockstep OPTIONAL)
