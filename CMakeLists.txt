cmake_minimum_required(VERSION 3.21)
project(movenext VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Lowers C++ coroutines to explicit state machines")

option(MOVENEXT_BUILD_TESTS "Build movenext's tests" ${PROJECT_IS_TOP_LEVEL})
option(MOVENEXT_WERROR "Treat warnings in movenext's own code as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(MovenextBuild)

# The programs look for the runtime in ../share/movenext, here as when installed.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/runtime" "${PROJECT_BINARY_DIR}/share/movenext" SYMBOLIC)

add_subdirectory(lib)
add_subdirectory(tools)
if(EXISTS "${PROJECT_SOURCE_DIR}/runtime/CMakeLists.txt")
  add_subdirectory(runtime)
endif()

if(MOVENEXT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
