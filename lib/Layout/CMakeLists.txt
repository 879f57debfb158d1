movenext_add_library(movenextLayout NO_PCH
  Layout.cpp
  DEPENDS movenextPlan
  )
