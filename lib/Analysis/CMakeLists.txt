movenext_add_library(movenextAnalysis
  Declarator.cpp
  Discover.cpp
  Facts.cpp
  Limits.cpp
  Objects.cpp
  Pointers.cpp
  Survey.cpp
  Syntax.cpp
  Temporaries.cpp
  Tokens.cpp
  Traits.cpp
  DEPENDS movenextFrontend movenextPlan
  )
