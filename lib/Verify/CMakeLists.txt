movenext_add_library(movenextVerify
  Calls.cpp
  Compare.cpp
  Identities.cpp
  Meanings.cpp
  Provenance.cpp
  Verify.cpp
  DEPENDS movenextAnalysis
  )
