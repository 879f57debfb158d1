movenext_add_library(movenextEmit
  Body.cpp
  Directives.cpp
  Edit.cpp
  Emit.cpp
  FieldList.cpp
  FileEdits.cpp
  Fingerprints.cpp
  Fragment.cpp
  Hoisting.cpp
  Lines.cpp
  Machine.cpp
  OperatorSymbols.cpp
  Plainness.cpp
  PragmaRegions.cpp
  ProbeSharing.cpp
  Prologue.cpp
  Renderer.cpp
  Rewrites.cpp
  Routes.cpp
  Sharing.cpp
  Shielding.cpp
  SourceText.cpp
  SpellForms.cpp
  SpellSteps.cpp
  Standard.cpp
  StandardChanges.cpp
  StandardHandlers.cpp
  StandardKeywords.cpp
  Support.cpp
  Wrapping.cpp
  DEPENDS movenextAnalysis movenextLayout movenextWalk
  )

# The output asserts the version of the support that it was written for.
set(support "${PROJECT_SOURCE_DIR}/runtime/include/mn/lowered.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${support}")
file(STRINGS "${support}" definition REGEX "^#define MN_LOWERED_VERSION ")
string(REGEX MATCH "[0-9]+" version "${definition}")
set_source_files_properties(Emit.cpp PROPERTIES
  COMPILE_DEFINITIONS "MN_LOWERED_VERSION=${version}")
