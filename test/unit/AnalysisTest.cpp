//===- AnalysisTest.cpp - Facts about the user's code ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Analysis/Survey.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace clang;

namespace movenext::test {
namespace {

/// The names of the main file's declarations of kind `T` for which `Test`
/// holds.
template <class T, class F> std::string where(StringRef Source, F Test) {
  std::vector<std::string> Names;
  parseSource(Prelude + Source.str(), [&](const Parsed &Input) {
    const SourceManager &SM = Input.Unit.Context.getSourceManager();
    for (const Decl *Each :
         Input.Unit.Context.getTranslationUnitDecl()->decls())
      if (const auto *Found = dyn_cast<T>(Each);
          Found && SM.isInMainFile(Found->getLocation()) && Test(*Found))
        Names.push_back(Found->getNameAsString());
  });
  return llvm::join(Names, " ");
}

std::string variablesWhere(StringRef Source, bool (*Test)(QualType)) {
  return where<VarDecl>(Source,
                        [&](const VarDecl &V) { return Test(V.getType()); });
}

constexpr StringRef Objects = R"(
  #include <optional>
  #include <string>
  #include <string_view>
  #include <vector>
  struct Own { Own(); Own(Own &&); ~Own(); } own;
  struct Explicit { Explicit(); explicit Explicit(Explicit &&); } forbidden;
  struct Inner { char text[4]; char *at = text; } inner;
  struct Assigned { Assigned() { self = this; } Assigned *self; } assigned;
  struct Mends { Mends(); Mends(const Mends &); Mends *self = this; } mends;
  struct Outer { Inner part; } outer;
  std::string text;
  std::string_view view;
  std::vector<Own> many;
  std::optional<Own> maybe;
  std::vector<std::string_view> views;
)";

TEST(Objects, AreJudgedByTheirTypes) {
  EXPECT_EQ(variablesWhere(Objects, cannotMove), "forbidden");
  EXPECT_EQ(variablesWhere(Objects, pointsIntoItself), "inner assigned outer");
  EXPECT_EQ(variablesWhere(Objects, moveRunsUsersCode),
            "own forbidden mends maybe");
  EXPECT_EQ(variablesWhere(Objects, endRunsUsersCode), "own many maybe");
  EXPECT_EQ(variablesWhere(Objects, isSelfContained), "own forbidden text");
}

TEST(Objects, AreSeenToBeLent) {
  EXPECT_EQ(
      where<VarDecl>(
          R"(
      #include <string>
      #include <string_view>
      using Text = std::string;
      struct Task : Job { Task(Job); void *frame; };
      struct Reader { const char *at; };
      Task by_reference(const Text &) { co_return; }
      Task by_value(Text) { co_return; }
      Task by_view(std::string_view) { co_return; }
      Task unseen(const Text &);
      Task direct(Text t) { return by_reference(t); }
      Task indirect(Text t) { auto &same = t; Task j = by_reference(same); return j; }
      Task viewed(Text t) { return by_view(t); }
      Reader stored(Text t) { return {t.c_str()}; }
      auto captured(Text t) { return [&] { return t.size(); }; }
      Task moved(Text t) { return by_value(std::move(t)); }
      Task joined(Text t) { return by_value(t + "x"); }
      Task unknown(Text t) { return unseen(t); }
      auto copied(Text t) { return [=] { return t.size(); }; }
      #define CALL(f) auto calls_##f = f(Text());
      CALL(direct) CALL(indirect) CALL(viewed) CALL(stored) CALL(captured)
      CALL(moved) CALL(joined) CALL(unknown) CALL(copied) CALL(by_value)
    )",
          [](const VarDecl &V) {
            return !lentArguments(V.getInit()->IgnoreImplicit()).empty();
          }),
      "calls_direct calls_indirect calls_viewed calls_stored calls_captured");
}

TEST(Survey, FindsSuspensionsAndWhatNeedsAnAddress) {
  parseSource(
      Prelude + R"(
      void keep(const int &), read(int);
      Job f() {
        const int kept = 1, table[] = {2};
        keep(kept), read(table[0]);
        [] { return Job(); };
        co_await Park{};
      })",
      [](const Parsed &Input) {
        Tokens Stream(Input.Unit);
        WrittenCoroutine F = discoverCoroutines(Input.Unit.Context).back();
        Survey Found =
            survey(writtenBody(*F.Pattern), F.Instantiations, Stream);
        ASSERT_EQ(Found.Suspensions.size(), 1U);
        EXPECT_TRUE(Found.maySuspendAfter(Found.LambdaStarts.at(0)));
        EXPECT_FALSE(Found.maySuspendAfter(Found.Suspensions[0] + 1));
        ASSERT_EQ(Found.Mentions.size(), 2U);
        for (const auto &[Variable, Places] : Found.Mentions)
          EXPECT_EQ(Places[0].NeedsAddress, Variable->getName() == "kept");
      });
}

} // namespace
} // namespace movenext::test
