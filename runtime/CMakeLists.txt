# The installed package adds this directory to the user's build, so that the runtime is compiled by
# the user's compiler with the user's flags. It must not depend on the rest of the project.

# The public targets are imported ones, so that a library which links them can be exported.
set(include_dirs "${CMAKE_CURRENT_SOURCE_DIR}/include" "${CMAKE_CURRENT_SOURCE_DIR}/compat")
add_library(movenext::core INTERFACE IMPORTED GLOBAL)
target_include_directories(movenext::core INTERFACE ${include_dirs})

find_package(Threads QUIET)
if(NOT Threads_FOUND)
  return()  # Firmware needs only movenext::core.
endif()

add_library(movenext_runtime STATIC
  src/async_local.cpp
  src/blocks.cpp
  src/cancellation.cpp
  src/context.cpp
  src/continuation.cpp
  src/errors.cpp
  src/file.cpp
  src/gates.cpp
  src/generators.cpp
  src/inspect.cpp
  src/loops.cpp
  src/pool.cpp
  src/process.cpp
  src/task.cpp
  src/timers.cpp
  src/wait_queue.cpp
  src/work_queues.cpp
  src/write_file.cpp)
target_compile_features(movenext_runtime PUBLIC cxx_std_17)
# The user's warnings and linters are for the user's code.
target_compile_options(movenext_runtime PRIVATE -fexceptions -w)
target_include_directories(movenext_runtime PRIVATE ${include_dirs})
target_link_libraries(movenext_runtime PUBLIC Threads::Threads)
set_target_properties(movenext_runtime PROPERTIES
  CXX_CLANG_TIDY "" CXX_CPPCHECK "" CXX_INCLUDE_WHAT_YOU_USE "" EXPORT_COMPILE_COMMANDS OFF
  POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_library(movenext::runtime INTERFACE IMPORTED GLOBAL)
target_link_libraries(movenext::runtime INTERFACE movenext::core movenext_runtime)
