//===- EmitTest.cpp - What is hoisted, and edits that clash ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Plans.h"
#include "Emit/FileEdits.h"
#include "Emit/Hoisting.h"
#include "Support.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace movenext::test {
namespace {

/// What is hoisted for the first coroutine in `Source`.
void withHoisted(const std::string &Source, bool Shared,
                 function_ref<void(const Hoisted &)> Use) {
  parseSource(Prelude + Source, [&](const Parsed &Input) {
    Tokens Stream(Input.Unit);
    Program Plans{&Stream};
    ASSERT_TRUE(makePlans(Input.Unit, {}, Plans));
    const Coroutine &Planned = *Plans.Coroutines.front();
    Rewrites Rewritten;
    for (const Rewrite &Each : Planned.Rewrites)
      Rewritten.add({Each.Range, &Each.Text});
    Names Identifiers = Planned.Identifiers;
    Use(hoist(Planned, Stream, Rewritten, Identifiers, Shared));
  });
}

/// The names that it declares, in order.
std::string hoisted(const std::string &Source) {
  std::vector<std::string> Declared;
  withHoisted(Source, /*Shared=*/false, [&](const Hoisted &All) {
    auto NameOf = makeVisitor(
        [&](Hoisted::AliasOf D) { return All.Types.at(D.Of).Alias; },
        [&](Hoisted::ProbeOf D) { return D.Of->Name; },
        [&](Hoisted::StaticStorageOf D) { return D.Of->Name; },
        [&](Hoisted::Moved D) { return D.Of->Names.front(); },
        [&](Hoisted::ClassProbeOf D) { return All.Classes.at(D.Of).Name; },
        [&](Hoisted::FactoryOf D) { return All.Factories.at(D.Of).Name; });
    for (const Hoisted::Declaration &Each : All.Declarations)
      Declared.push_back(std::visit(NameOf, Each));
  });
  return join(Declared, " ");
}

TEST(Hoisting, AliasesOnlyATypeWithBracketsOrAHiddenName) {
  EXPECT_EQ(hoisted("struct size {}; namespace n { struct size {}; }"
                    "Job f() { int *a; int b[2]; n::size c; size size;"
                    "  co_await Park{}; &a, &b, &c, &size; }"),
            "b_type size_type");
}

TEST(Hoisting, MovesOnlyWhatATypeNeedsAndBeforeIt) {
  EXPECT_EQ(hoisted("Job f() { struct A {}; struct B { A a; }; struct C {};"
                    "  B b; co_await Park{}; &b, C(); }"),
            "A B");
}

TEST(Hoisting, ProbesAClassWhoseNameWouldClash) {
  EXPECT_EQ(
      hoisted("Job f() { { struct A {} a; co_await Park{}; &a; } int A; }"),
      "A_probe a_probe");
}

TEST(Hoisting, GivesADiscardedArmOneProbe) {
  EXPECT_EQ(
      hoisted("template <class T> Job f(T t) { if constexpr (T::on) {"
              "  auto a = t.a(); auto b = a.b(); co_await b.c(); &a; } }"),
      "arm_probe");
}

TEST(Hoisting, SharesNoProbeThatHidesAName) {
  EXPECT_EQ(hoisted("long a; Job f() { { auto a{1L}; co_await Park{}; &a; }"
                    "  auto b{a}; co_await Park{}; &b; }"),
            "a_probe b_probe");
}

TEST(Hoisting, GivesAFactoryOnlyToAClosureThatIsKept) {
  withHoisted("Job f() { int n = 0; auto add = [&] { ++n; };"
              "  co_await Park{}; add(); [&] { --n; }(); }",
              /*Shared=*/false, [](const Hoisted &All) {
                ASSERT_EQ(All.Factories.size(), 1U);
                const auto &[Made, Maker] = *All.Factories.begin();
                EXPECT_EQ(Maker.Name, "make_add");
                ASSERT_EQ(Maker.Parameters.size(), 1U);
                EXPECT_EQ(Maker.Parameters.front()->Variable, "n");
                EXPECT_TRUE(All.BodyCalls.contains(Made));
                EXPECT_FALSE(Maker.Around.Tag);
              });
}

TEST(Hoisting, TagsATemplatesLambdasAlikeInEveryUnit) {
  auto TagsAfter = [](const std::string &Before) {
    std::set<std::uint32_t> Tags;
    withHoisted(Before + "template <class> Job f() { auto a = [] {}; "
                         "auto b = [] {}; co_await Park{}; a(), b(); }",
                /*Shared=*/true, [&](const Hoisted &All) {
                  for (const auto &[Made, Maker] : All.Factories)
                    Tags.insert(Maker.Around.Tag.value_or(0));
                });
    return Tags;
  };
  EXPECT_EQ(TagsAfter("").size(), 2U);
  EXPECT_EQ(TagsAfter(""), TagsAfter("int other;"));
}

TEST(FileEdits, DropsARepeatedRespellingAndReportsAClash) {
  parseSource("int abc;", [](const Parsed &Input) {
    clang::FileID Main =
        Input.Unit.Preprocessor.getSourceManager().getMainFileID();
    Edits Result;
    auto Respell = [&](std::vector<Edit> List) {
      return diagnosticsOf(Input.Unit, [&] {
        Result = rewriteRanges(Input.Unit, Tokens(Input.Unit), {}, {},
                               {{Main, std::move(List)}}, {}, nullptr);
      });
    };
    EXPECT_TRUE(Respell({{4, 3, "x"}, {0, 3, "long"}, {4, 3, "x"}}).empty());
    EXPECT_EQ(TracedText{"int abc;"}.edited(Result[Main]).Text, "long x;");
    EXPECT_EQ(Respell({{4, 3, "x"}, {4, 3, "y"}}),
              std::vector<std::string>{"1: error: this text would have to be "
                                       "rewritten in two different ways"});
  });
}

} // namespace
} // namespace movenext::test
