# The installed package adds this directory to the user's build, so that the runtime is compiled by
# the user's compiler with the user's flags. It must not depend on the rest of the project.

add_library(movenext_core INTERFACE)
add_library(movenext::core ALIAS movenext_core)
target_include_directories(movenext_core INTERFACE
  "${CMAKE_CURRENT_SOURCE_DIR}/include" "${CMAKE_CURRENT_SOURCE_DIR}/compat")

find_package(Threads REQUIRED)

add_library(movenext_runtime STATIC
  src/cancellation.cpp
  src/context.cpp
  src/continuation.cpp
  src/files.cpp
  src/gates.cpp
  src/inspect.cpp
  src/pool.cpp
  src/task.cpp
  src/timers.cpp)
add_library(movenext::runtime ALIAS movenext_runtime)
target_compile_features(movenext_runtime PUBLIC cxx_std_17)
target_compile_options(movenext_runtime PRIVATE -fexceptions)
target_link_libraries(movenext_runtime PUBLIC movenext_core Threads::Threads)
set_target_properties(movenext_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
