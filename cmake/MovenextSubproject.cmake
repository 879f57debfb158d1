# Keeps the settings of an enclosing project from the programs. They share objects with Clang's
# library, so a sanitizer, _GLIBCXX_DEBUG or another standard library would break them.

if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "movenext must run on this machine, so a cross build cannot compile it. "
    "Install it, and use find_package(movenext).")
endif()

foreach(property IN ITEMS
    COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS)
  set_property(DIRECTORY PROPERTY ${property} "")
endforeach()
foreach(configuration IN ITEMS "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  string(TOUPPER "_${configuration}" suffix)
  string(REGEX REPLACE "^_$" "" suffix "${suffix}")
  set(CMAKE_CXX_FLAGS${suffix} "")
  set(CMAKE_EXE_LINKER_FLAGS${suffix} "")
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION${suffix} OFF)
endforeach()
foreach(tool IN ITEMS CLANG_TIDY CPPCHECK CPPLINT INCLUDE_WHAT_YOU_USE)
  set(CMAKE_CXX_${tool} "")
endforeach()
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
set(CMAKE_UNITY_BUILD OFF)

add_compile_options("$<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-O1>")
