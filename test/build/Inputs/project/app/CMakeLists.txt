# Lowered only because it links to net.
add_custom_command(OUTPUT generated.cpp DEPENDS generated.cpp.in
  COMMAND ${CMAKE_COMMAND} -E copy "${CMAKE_CURRENT_SOURCE_DIR}/generated.cpp.in" generated.cpp)
add_executable(app main.cpp generated.cpp)
set_source_files_properties(generated.cpp PROPERTIES COMPILE_DEFINITIONS GENERATED=40)
target_precompile_headers(app PRIVATE <net/net.h>)
target_link_libraries(app net)
