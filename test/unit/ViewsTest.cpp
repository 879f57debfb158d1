//===- ViewsTest.cpp - The stages that only read: Walk, Lint and Report ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Lint/Lint.h"
#include "movenext/Lowering/Lowering.h"
#include "movenext/Report/Describe.h"
#include "movenext/Walk/Walk.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace movenext::test {
namespace {

TEST(Walk, LeavesOutTheBodiesOfLambdas) {
  parseSource(Prelude +
                  "Job f() { []() -> Job { co_await Park{}; }(); co_return; }",
              [](const Parsed &Input) {
                std::vector<bool> Suspends;
                for (const auto &Each : allCoroutines(Input.Unit.Context))
                  Suspends.push_back(suspends(ownBody(*Each.front())));
                EXPECT_EQ(Suspends.size(), 2U);
                EXPECT_EQ(count(Suspends, true), 1);
              });
}

TEST(Lint, ObeysItsSwitches) {
  parseSource("#include <mutex>\n" + Prelude +
                  "Job f(std::mutex &m) { std::lock_guard<std::mutex> held(m); "
                  "co_await Park{}; }",
              [](const Parsed &Input) {
                Warnings Wanted;
                auto Run = [&](StringRef Switch) {
                  cantFail(Wanted.apply(Switch));
                  return diagnosticsOf(Input.Unit,
                                       [&] { lint(Input.Unit, Wanted); });
                };
                std::string Name = nameOf(Warning::HeldLock).str();
                EXPECT_TRUE(Run("no-" + Name).empty());
                std::vector<std::string> Said = Run(Name);
                ASSERT_FALSE(Said.empty());
                EXPECT_TRUE(StringRef(Said[0]).starts_with("1: warning"));
              });
}

TEST(Report, DescribesEachFunctionAndState) {
  parseSource(
      Prelude +
          "namespace net { Job f() { co_await Park{}; co_await Park{}; } }",
      [](const Parsed &Input) {
        Tokens Stream(Input.Unit);
        Program Plans{&Stream};
        ASSERT_TRUE(lowerCoroutines(Input.Unit, Plans));
        std::vector<FunctionReport> All = describe(Input.Unit, Plans);
        ASSERT_EQ(All.size(), 1U);
        EXPECT_EQ(All[0].Name, "net::f");
        EXPECT_TRUE(All[0].isNamed("f"));
        EXPECT_FALSE(All[0].isNamed("t::f"));
        EXPECT_EQ(All[0].States.size(), 2U);
        merge(All, describe(Input.Unit, Plans));
        EXPECT_EQ(All.size(), 1U);
      });
}

} // namespace
} // namespace movenext::test
