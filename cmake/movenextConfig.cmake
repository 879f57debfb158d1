# Defines movenext_lower(), movenext::core, movenext::runtime and the two programs.

if(TARGET movenext::core)
  return()
endif()
get_filename_component(_movenext_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_movenext_prefix "${_movenext_prefix}/../../.." ABSOLUTE)

foreach(_movenext_program IN ITEMS movenext movenext-cc)
  add_executable(movenext::${_movenext_program} IMPORTED GLOBAL)
  set_property(TARGET movenext::${_movenext_program}
    PROPERTY IMPORTED_LOCATION "${_movenext_prefix}/bin/${_movenext_program}")
endforeach()
set_property(GLOBAL PROPERTY MOVENEXT_CC "${_movenext_prefix}/bin/movenext-cc")
include("${CMAKE_CURRENT_LIST_DIR}/MovenextLower.cmake")

# The runtime is compiled in the user's build, so that it has the user's ABI.
add_subdirectory("${_movenext_prefix}/share/movenext" "${CMAKE_BINARY_DIR}/movenext-runtime"
  EXCLUDE_FROM_ALL)

unset(_movenext_prefix)
unset(_movenext_program)
