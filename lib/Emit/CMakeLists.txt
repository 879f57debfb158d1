movenext_add_library(movenextEmit
  Body.cpp
  Edit.cpp
  Emit.cpp
  FileEdits.cpp
  Hoisting.cpp
  Machine.cpp
  Prologue.cpp
  Renderer.cpp
  Routes.cpp
  SourceText.cpp
  SpellForms.cpp
  SpellSteps.cpp
  Standard.cpp
  StandardChanges.cpp
  StandardHandlers.cpp
  StandardKeywords.cpp
  Support.cpp
  Text.cpp
  DEPENDS movenextAnalysis movenextLayout movenextWalk
  )

# The output asserts the version of the support that it was written for.
set(support "${PROJECT_SOURCE_DIR}/runtime/include/mn/lowered.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${support}")
file(STRINGS "${support}" definition REGEX "^#define MN_LOWERED_VERSION ")
string(REGEX MATCH "[0-9]+" version "${definition}")
set_source_files_properties(Emit.cpp PROPERTIES
  COMPILE_DEFINITIONS "MN_LOWERED_VERSION=${version}")
