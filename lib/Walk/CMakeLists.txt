movenext_add_library(movenextWalk
  Walk.cpp
  DEPENDS movenextAnalysis
  )
