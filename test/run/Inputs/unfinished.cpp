#include "../../Inputs/sequence.h"

Sequence f() {
  co_yield 1;
#include "unfinished.inc"
