#include "../../Inputs/sequence.h"

#include <cstdio>
#include <initializer_list>
#include <string>

inline int first() { return 100; }

inline Sequence counted(bool again) {
  static int calls = 0;
  co_yield ++calls;
  int start = first();
  switch (int(again)) {
    case 0:
      for (int i : {0, 1}) {
        static int rounds = start + i;
        thread_local std::string text = "x";
        start = ++rounds + int((text += "x").size());
      }
      break;
    default:
      break;
  }
  co_yield 1000 * start;
  static auto last = first();
  static const char* const names[] = {"a", "b"};
  last += names[1][0] - 'a';
  std::printf("%d ", last);
}

template <class T>
Sequence typed() {
  struct Count { T n; };
  static Count count{};
  co_yield ++count.n;
}
