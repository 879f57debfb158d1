movenext_add_library(movenextVerify
  Compare.cpp
  Identities.cpp
  Meanings.cpp
  Provenance.cpp
  Verify.cpp
  DEPENDS movenextAnalysis
  )
