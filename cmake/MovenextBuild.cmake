# Finds LLVM and Clang, and defines how movenext's own libraries and programs are built.

find_program(MOVENEXT_LLVM_CONFIG
  NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config
  DOC "The llvm-config of the LLVM to build against (19 or later)" REQUIRED)

# LLVM's own CMake package insists on libraries that the shared ones already link.
foreach(item IN ITEMS version includedir libdir bindir)
  string(TOUPPER ${item} name)
  execute_process(COMMAND "${MOVENEXT_LLVM_CONFIG}" --${item}
    OUTPUT_VARIABLE MOVENEXT_LLVM_${name} OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
endforeach()
string(REGEX MATCH "^[0-9]+" MOVENEXT_LLVM_MAJOR "${MOVENEXT_LLVM_VERSION}")
if(MOVENEXT_LLVM_MAJOR LESS 19)
  message(FATAL_ERROR "movenext needs LLVM 19 or later, but ${MOVENEXT_LLVM_CONFIG} is "
    "${MOVENEXT_LLVM_VERSION}. Set MOVENEXT_LLVM_CONFIG to a newer one.")
endif()
foreach(library IN ITEMS clang-cpp LLVM)
  find_library(MOVENEXT_${library}_${MOVENEXT_LLVM_MAJOR} ${library}
    PATHS "${MOVENEXT_LLVM_LIBDIR}" NO_DEFAULT_PATH REQUIRED)
  list(APPEND MOVENEXT_LLVM_LIBRARIES "${MOVENEXT_${library}_${MOVENEXT_LLVM_MAJOR}}")
endforeach()

function(_movenext_configure target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_include_directories(${target} SYSTEM PRIVATE "${MOVENEXT_LLVM_INCLUDEDIR}")
  # GCC reports null and uninitialised values in code that it inlines from Clang's headers.
  # Clang reports the deprecated function that libstdc++ 12's own stable_sort calls.
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -Wall -Wextra
    "$<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>"
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull;-Wno-maybe-uninitialized>"
    "$<$<BOOL:${MOVENEXT_WERROR}>:-Werror>")
endfunction()

# Clang's AST headers take most of the time that a file needs to compile.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/pch.cpp" CONTENT "\n")
add_library(movenextPCH OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/pch.cpp")
_movenext_configure(movenextPCH)
target_precompile_headers(movenextPCH PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h> <clang/AST/TypeLoc.h> <clang/Basic/SourceManager.h>
  <clang/Lex/Preprocessor.h>)

# movenext_add_library(NAME SOURCE... [NO_PCH] [DEPENDS LIBRARY...])
# NO_PCH is for a library in which few files need Clang's headers.
function(movenext_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg NO_PCH "" DEPENDS)
  add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  _movenext_configure(${name})
  target_link_libraries(${name} PUBLIC ${arg_DEPENDS} ${MOVENEXT_LLVM_LIBRARIES})
  if(NOT arg_NO_PCH)
    target_precompile_headers(${name} REUSE_FROM movenextPCH)
  endif()
endfunction()

# movenext_add_tool(NAME SOURCE...)
function(movenext_add_tool name)
  add_executable(${name} ${ARGN})
  add_executable(movenext::${name} ALIAS ${name})
  _movenext_configure(${name})
  target_link_libraries(${name} PRIVATE movenextDriver)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>" INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()
