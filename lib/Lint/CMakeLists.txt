movenext_add_library(movenextLint
  Awaits.cpp
  Blocking.cpp
  Consumed.cpp
  Exceptions.cpp
  Lifetimes.cpp
  Lint.cpp
  Loops.cpp
  Tasks.cpp
  Values.cpp
  Warnings.cpp
  DEPENDS movenextWalk
  )
