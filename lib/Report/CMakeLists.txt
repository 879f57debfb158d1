movenext_add_library(movenextReport
  Describe.cpp
  Dot.cpp
  Excerpts.cpp
  FrameLimit.cpp
  Json.cpp
  Measure.cpp
  Report.cpp
  SimplifyFlow.cpp
  Table.cpp
  TraceFlow.cpp
  ValueTypes.cpp
  DEPENDS movenextEmit movenextWalk
  )
