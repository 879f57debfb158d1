configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/runtime/CMakeLists.txt")
  add_subdirectory(runtime)
endif()
add_subdirectory(unit)
