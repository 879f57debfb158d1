movenext_add_library(movenextRelay
  Mistakes.cpp
  Relay.cpp
  Unseen.cpp
  DEPENDS movenextAnalysis movenextFrontend movenextWalk
  )
