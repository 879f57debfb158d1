// GoogleTest's assertions around awaits. The last test must fail, and say what was written.
// RUN: %lower %s -o %t -lgtest -lgtest_main -pthread
// RUN: not %t | FileCheck %s
#include "Inputs/assertions.h"

#include <gtest/gtest.h>

template <class T>
Task<> passing(T one) {
  SCOPED_TRACE(co_await text("trace"));
  EXPECT_EQ(co_await number(1), one);
  EXPECT_LT(co_await number(1), co_await number(2)) << co_await text("only on failure");
  EXPECT_TRUE(co_await number(1) == 1);
  EXPECT_FALSE(co_await number(0));
  EXPECT_EQ(co_await text("a string that is too long to be inline"), "a string that is too long to be inline");
  EXPECT_STREQ((co_await text("c")).c_str(), "c");
  EXPECT_NEAR(co_await number(1), 1.1, 0.2);
  EXPECT_THROW(co_await failing(), std::runtime_error);
  EXPECT_ANY_THROW({ int n = co_await number(1); co_await failing(); trace("%d", n); });
  if (one) { EXPECT_NO_THROW(co_await number(1)); }
  EXPECT_EQ(awaits, 13);
}

TEST(Awaits, Pass) { run(passing(1)); }

TEST(Awaits, Fail) {
  run([]() -> Task<> {
    // CHECK: googletest.cpp:[[@LINE+5]]: Failure
    // CHECK-NEXT: Expected equality of these values:
    // CHECK-NEXT: co_await number(1)
    // CHECK-NEXT: Which is: 1
    // CHECK: with a message
    EXPECT_EQ(co_await number(1), 2) << co_await text("with a message");
    // CHECK: Expected: co_await number(1) throws an exception of type int.
    // CHECK-NEXT: Actual: it throws nothing.
    EXPECT_THROW(co_await number(1), int);
    // CHECK: Actual: it throws std::runtime_error with description "failed".
    EXPECT_THROW(co_await failing(), int);
  }());
}
// CHECK: [  PASSED  ] 1 test.
