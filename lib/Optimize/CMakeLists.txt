movenext_add_library(movenextOptimize
  Awaits.cpp
  Callees.cpp
  Guesses.cpp
  Loops.cpp
  Memory.cpp
  Moving.cpp
  Optimize.cpp
  Proofs.cpp
  Run.cpp
  RunCalls.cpp
  RunExpressions.cpp
  RunObjects.cpp
  Surgery.cpp
  Uses.cpp
  DEPENDS movenextAnalysis movenextLayout
  )
