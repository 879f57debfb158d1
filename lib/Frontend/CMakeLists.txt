movenext_add_library(movenextFrontend
  AsyncFunctions.cpp
  ClangArguments.cpp
  Consumer.cpp
  CrashReport.cpp
  Diagnostics.cpp
  Identifiers.cpp
  Identity.cpp
  IncludeRecorder.cpp
  MacroRecorder.cpp
  Parse.cpp
  Respell.cpp
  SemaHooks.cpp
  TokenSyntax.cpp
  )
set_source_files_properties(ClangArguments.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS
    "MOVENEXT_RESOURCE_DIR=\"${MOVENEXT_LLVM_LIBDIR}/clang/${MOVENEXT_LLVM_MAJOR}\"")
