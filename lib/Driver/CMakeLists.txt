movenext_add_library(movenextDriver NO_PCH
  BuildCopies.cpp
  CompileCommand.cpp
  CompilerQuery.cpp
  Files.cpp
  Installation.cpp
  Launcher.cpp
  Lower.cpp
  LoweredSource.cpp
  Options.cpp
  Process.cpp
  Rewriter.cpp
  SingleFile.cpp
  Splice.cpp
  DEPENDS movenextFrontend
  )
set_source_files_properties(Options.cpp PROPERTIES
  COMPILE_DEFINITIONS "MOVENEXT_VERSION=\"${PROJECT_VERSION}\"")
