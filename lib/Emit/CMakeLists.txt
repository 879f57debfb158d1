movenext_add_library(movenextEmit
  Body.cpp
  Emit.cpp
  FileEdits.cpp
  Hoisting.cpp
  Machine.cpp
  Prologue.cpp
  Renderer.cpp
  Routes.cpp
  SourceText.cpp
  Standard.cpp
  StandardChanges.cpp
  StandardHandlers.cpp
  StandardKeywords.cpp
  Support.cpp
  Text.cpp
  DEPENDS movenextAnalysis movenextLayout movenextWalk
  )
