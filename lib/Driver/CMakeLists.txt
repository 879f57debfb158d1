movenext_add_library(movenextDriver NO_PCH
  BuildCopies.cpp
  Compilation.cpp
  CompileCommand.cpp
  CompilerQuery.cpp
  Database.cpp
  Directives.cpp
  Files.cpp
  Installation.cpp
  Launcher.cpp
  Lower.cpp
  LoweredSource.cpp
  ModuleTemplates.cpp
  Nvcc.cpp
  Options.cpp
  OriginalPaths.cpp
  Plans.cpp
  Precompiled.cpp
  Process.cpp
  Reparse.cpp
  Rewriter.cpp
  Runtime.cpp
  Scan.cpp
  SingleFile.cpp
  Splice.cpp
  Tree.cpp
  TreeFile.cpp
  Views.cpp
  DEPENDS movenextEmit movenextFrontend movenextLint movenextLowering movenextOptimize movenextRelay movenextReport movenextVerify
  )
set_source_files_properties(Options.cpp PROPERTIES
  COMPILE_DEFINITIONS "MOVENEXT_VERSION=\"${PROJECT_VERSION}\"")
