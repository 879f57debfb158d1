# movenext_lower(TARGET [PRIVATE|PUBLIC|INTERFACE] [OPTIONS OPTION...])
#
# The request travels as compile definitions, so CMake itself carries it to the targets that link to
# this one, and into an exported package. MN_EDITOR marks a target and serves clangd, and each
# MN_OPTION_* holds an option. movenext-cc removes both before it runs the compiler.

include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.25)
  message(FATAL_ERROR "movenext needs CMake 3.25 or later")
endif()
cmake_policy(VERSION 3.25)

function(movenext_lower target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PRIVATE;PUBLIC;INTERFACE" "" OPTIONS)
  if(NOT TARGET ${target} OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: movenext_lower(TARGET [PRIVATE|PUBLIC|INTERFACE] [OPTIONS ...])")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "movenext_lower needs a Ninja or Makefile generator")
  endif()

  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()

  set(definitions MN_EDITOR)
  foreach(option IN LISTS arg_OPTIONS)
    string(MD5 hash "${option}")
    string(SUBSTRING ${hash} 0 8 hash)
    list(APPEND definitions "MN_OPTION_${hash}=${option}")
  endforeach()

  get_target_property(type ${target} TYPE)
  get_target_property(imported ${target} IMPORTED)
  if(type STREQUAL "INTERFACE_LIBRARY" OR imported)
    set(arg_INTERFACE TRUE)
  endif()
  # Properties, because target_link_libraries would forbid the user its other signature.
  if(NOT arg_INTERFACE)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_DEFINITIONS ${definitions})
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES movenext::core)
  endif()
  if(arg_PUBLIC OR arg_INTERFACE)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS ${definitions})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES movenext::core)
  endif()
  if(TARGET movenext-cc)
    add_dependencies(${target} movenext-cc)
  endif()
endfunction()

# Gives each target in and below `directory` a launcher that is empty unless the target is marked.
function(_movenext_add_launchers directory)
  get_property(program GLOBAL PROPERTY MOVENEXT_CC)
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
      continue()
    endif()
    set(marked "$<IN_LIST:MN_EDITOR,$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>>")
    get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
    # The separator is inside the condition, since CMake would run an empty item as a program.
    if(NOT launcher)
      set(launcher "$<${marked}:${program}>")
    elseif(launcher MATCHES "^([^;]*/)?(ccache|sccache|distcc|icecc)$")
      # These must be given the lowered file. Any other launcher runs movenext-cc.
      set(launcher "$<${marked}:${program}$<SEMICOLON>>${launcher}")
    else()
      set(launcher "${launcher}$<${marked}:$<SEMICOLON>${program}>")
    endif()
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER "${launcher}")
  endforeach()

  get_property(subdirectories DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    _movenext_add_launchers("${subdirectory}")
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
  CALL _movenext_add_launchers "${CMAKE_SOURCE_DIR}")
