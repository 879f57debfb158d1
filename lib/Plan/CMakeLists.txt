movenext_add_library(movenextPlan NO_PCH
  Code.cpp
  Invariants.cpp
  Names.cpp
  Plan.cpp
  Print.cpp
  Slot.cpp
  Steps.cpp
  )
