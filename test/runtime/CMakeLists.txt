# The runtime's GoogleTest suite. It is written with co_await, so the same sources are built with a
# compiler's own coroutines and through movenext-cc. CTest builds each variant, then runs it.

option(MOVENEXT_ALL_RUNTIME_SUITES "Run the runtime's tests in every variant" OFF)

find_program(MOVENEXT_GXX g++ DOC "The GCC that the runtime's tests use" REQUIRED)

set(tests
  asio_test.cpp
  async_local_test.cpp
  backtrace_test.cpp
  bare_test.cpp
  cancellation_test.cpp
  channel_test.cpp
  context_test.cpp
  files_test.cpp
  generator_test.cpp
  pool_test.cpp
  race_test.cpp
  scale_test.cpp
  semaphore_test.cpp
  task_test.cpp
  virtual_time_test.cpp
  when_test.cpp)

# This target is for editors and clang-tidy.
add_library(runtime_tests OBJECT EXCLUDE_FROM_ALL ${tests} allocation_test.cpp)
target_compile_features(runtime_tests PRIVATE cxx_std_20)
target_link_libraries(runtime_tests PRIVATE movenext::runtime)
set_target_properties(runtime_tests PROPERTIES CXX_SCAN_FOR_MODULES OFF)

# GoogleTest's headers take longer to compile than the tests do, so a variant is one file.
function(write_unity_file name directory)
  list(TRANSFORM ARGN REPLACE "^.+$" "#include \"${directory}/\\0\"\n" OUTPUT_VARIABLE lines)
  list(JOIN lines "" text)
  file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${name}" CONTENT "${text}")
endfunction()

set(runtime "${PROJECT_SOURCE_DIR}/runtime")
get_target_property(runtime_sources movenext_runtime SOURCES)
write_unity_file(runtime.cpp "${runtime}" ${runtime_sources})
write_unity_file(sanitized.cpp "${CMAKE_CURRENT_SOURCE_DIR}" ${tests})
write_unity_file(plain.cpp "${CMAKE_CURRENT_SOURCE_DIR}" ${tests} allocation_test.cpp)

function(add_suite name)
  add_test(NAME runtime-${name}-build
    COMMAND ${ARGN} -Wall -Wextra $<$<BOOL:${MOVENEXT_WERROR}>:-Werror> -o ${name}
      -lgtest_main -lgtest -pthread
    COMMAND_EXPAND_LISTS)
  add_test(NAME runtime-${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/${name}" --gtest_brief=1)
  set_tests_properties(runtime-${name}-build PROPERTIES FIXTURES_SETUP ${name}
    ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test/cache")
  set_tests_properties(runtime-${name} PROPERTIES FIXTURES_REQUIRED ${name} TIMEOUT 300)
  # scripts/test has no time for these, and scripts/suites runs them.
  if(name MATCHES "san$")
    set_tests_properties(runtime-${name}-build runtime-${name} PROPERTIES LABELS sanitized)
  endif()
endfunction()

set(clang "${MOVENEXT_LLVM_BINDIR}/clang++")
set(native -std=c++20 "-I${runtime}/include" runtime.cpp)
set(lowered $<TARGET_FILE:movenext-cc> "${MOVENEXT_GXX}" -std=c++17)
set(asan -g1 -fsanitize=address,undefined -fno-sanitize-recover=all sanitized.cpp)
set(tsan -g1 -fsanitize=thread -Wno-tsan sanitized.cpp)  # Asio uses fences.

add_suite(native "${clang}" ${native} plain.cpp)
add_suite(native-tsan "${MOVENEXT_GXX}" ${native} ${tsan})
add_suite(lowered ${lowered} plain.cpp)
add_suite(lowered-asan $<TARGET_FILE:movenext-cc> --optimize "${clang}" -std=c++17 ${asan})
if(MOVENEXT_ALL_RUNTIME_SUITES)
  add_suite(native-asan "${MOVENEXT_GXX}" ${native} ${asan})
  add_suite(lowered-tsan ${lowered} ${tsan})
  add_suite(lowered-optimized ${lowered} -O2 plain.cpp)
endif()
