// Text outside coroutines stays as it is, and so do the comments inside.
// RUN: %check --strict-whitespace
#include <job.h>

int   spaced ( int  x )	{ return x ; }  // co_await

Job f() {
  /* A block
     comment. */
  spaced( 1 );  // A trailing one.
  co_return co_await Next{0};
}
// CHECK:int   spaced ( int  x )	{ return x ; }  // co_await
// CHECK:/* A block
// CHECK-NEXT:   comment. */
// CHECK-NEXT:spaced( 1 );  // A trailing one.
