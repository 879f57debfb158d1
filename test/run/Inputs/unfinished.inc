Sequence f() {
  co_yield 1;
