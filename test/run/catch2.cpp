// Catch2's assertions around awaits. The last one must fail, and say what was written.
// RUN: %lower %s -o %t -lCatch2WithMain
// RUN: not %t | FileCheck %s
#include "Inputs/assertions.h"

#include <catch2/catch.hpp>

template <class T>
Task<> assertions(T one) {
  CHECK(co_await number(1) == one);
  REQUIRE(co_await number(1) < co_await number(2));
  CHECK_FALSE(co_await number(0));
  CHECK_THAT(co_await text("text"), Catch::Contains("ex"));
  CHECK_THROWS_AS(co_await failing(), std::runtime_error);
  CHECK_THROWS_WITH(co_await failing(), "failed");
  CHECK_NOTHROW(co_await number(1));
  SECTION("inner") { CHECK(co_await number(1)); }
  INFO("note " << co_await number(1));
  CHECK(awaits == 10);
  // CHECK: catch2.cpp:[[@LINE+4]]: FAILED:
  // CHECK-NEXT: CHECK( co_await number(1) == 2 )
  // CHECK: 1 == 2
  // CHECK: note 1
  CHECK(co_await number(1) == 2);
}

TEST_CASE("awaits") { run(assertions(1)); }
// CHECK: assertions: 10 | 9 passed | 1 failed
