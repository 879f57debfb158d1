# The GoogleTest suite of the tool's own stages, with a file for each.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# scripts/test asks for it by name, so that a plain build needs no GoogleTest.
add_executable(unit_tests EXCLUDE_FROM_ALL ${sources})
_movenext_configure(unit_tests)
target_include_directories(unit_tests PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(unit_tests PRIVATE movenextDriver gtest_main gtest)
# One folder below the top, it finds the runtime as the programs do.
set_target_properties(unit_tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/test>")

add_test(NAME unit COMMAND unit_tests --gtest_brief=1)
set_tests_properties(unit PROPERTIES ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test/cache")
