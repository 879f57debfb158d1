// The size in the table is the size that the user's compiler allocates.
// RUN: %movenext-cc %cxx -std=c++17 -I%inputs %s -o %t && %t > %t.allocated
// RUN: %movenext --compiler=%cxx --emit=layout %s -- -std=c++17 -I%inputs \
// RUN:   | sed -n 's/^  total: \([0-9]*\) .*/\1/p' | diff - %t.allocated

// And it is for the user's target.
// RUN: %movenext --compiler=arm-none-eabi-g++ --emit=layout --function=Holder::run %s \
// RUN:   -- -std=c++17 -I%inputs | FileCheck --check-prefix=ARM %s
// ARM: {{ }}4  pointer parameter all const char *

// A frame may be as large as the limit, and no larger.
// RUN: largest=$(tail -1 %t.allocated)
// RUN: %movenext --check --max-frame-size=$largest %s -- -std=c++17 -I%inputs
// RUN: rm -f %t.o && not %movenext-cc --max-frame-size=$((largest - 1)) %cxx -std=c++17 -I%inputs \
// RUN:   -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: test ! -e %t.o

// This is how movenext_lower passes an option on.
// RUN: not %movenext-cc %cxx -DMN_OPTION_1=--max-frame-size=512 -std=c++17 -I%inputs -c %s -o %t.o \
// RUN:   2>&1 | FileCheck %s --implicit-check-not=error:

#include <sequence.h>
#include <stdio.h>

struct Measured : Sequence::promise_type {
  static void* operator new(size_t size) {
    printf("%zu\n", size);
    return ::operator new(size);
  }
};
template <class... Parameters>
struct std::coroutine_traits<Sequence, Parameters...> {
  using promise_type = Measured;
};

struct Holder {
  MN_ASYNC Sequence run(const char* pointer, char small) {
    long double wide = small;
    yield(member && (yield(*pointer), true));
    yield(int(wide));
  }
  int member = 1;
};

template <class T, int N>
// CHECK: [[@LINE+1]]:19: error: the frame of 'buffered' [T = long, N = 100] takes {{[0-9]+}} bytes
MN_ASYNC Sequence buffered(T seed) {
  yield(0);
  // CHECK: [[@LINE+1]]:5: note: local 'buffer' of type 'long[100]' takes 800 bytes
  T buffer[N] = {seed};
  // CHECK: [[@LINE+1]]:3: note: 'buffer' is alive across this yield and 1 more
  yield(1);
  yield(int(buffer[0]));
  // CHECK: note: parameter 'seed' of type 'long' takes 8 bytes, for the whole call
}

int main() {
  Holder().run("", 1);
  buffered<char, 3>(1);
  buffered<long, 100>(1);
}
