cmake_minimum_required(VERSION 3.25)
project(movenext VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Lowers C++ coroutines to explicit state machines")

option(MOVENEXT_BUILD_TESTS "Build movenext's tests" ${PROJECT_IS_TOP_LEVEL})
option(MOVENEXT_WERROR "Treat warnings in movenext's own code as errors" OFF)

include(cmake/MovenextLower.cmake)
set_property(GLOBAL PROPERTY MOVENEXT_CC "${PROJECT_BINARY_DIR}/bin/movenext-cc")

# The runtime has the flags of the project that uses it. The programs must not.
add_subdirectory(runtime)
if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/MovenextSubproject.cmake)
endif()
include(cmake/MovenextBuild.cmake)
add_subdirectory(lib)
add_subdirectory(tools)

# The programs find the runtime here as they do when installed.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/runtime" "${PROJECT_BINARY_DIR}/share/movenext" SYMBOLIC)
set_property(TARGET movenext_runtime
  PROPERTY ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/movenext>")

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/MovenextInstall.cmake)
  # For editors and clang-tidy.
  set_target_properties(movenext_runtime PROPERTIES EXPORT_COMPILE_COMMANDS ON UNITY_BUILD OFF)
endif()
if(MOVENEXT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
