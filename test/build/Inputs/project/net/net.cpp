#include <mn/scheduling.h>
#include <net/net.h>

MN_ASYNC mn::Task<int> next(int value) {
  await(mn::yield_now());
  return value + STEP;
}
