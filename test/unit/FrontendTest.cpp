//===- FrontendTest.cpp - What the parse hands on -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "movenext/Frontend/IncludeGraph.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

namespace movenext::test {
namespace {

/// The tokens that the main file gave, with a space between each two.
std::string tokensOf(const ParsedUnit &Unit) {
  const clang::SourceManager &SM = Unit.Preprocessor.getSourceManager();
  std::vector<std::string> Spelled;
  for (const clang::Token &Each : Unit.Tokens)
    if (Each.isNot(clang::tok::eof) &&
        SM.isWrittenInMainFile(SM.getExpansionLoc(Each.getLocation())))
      Spelled.push_back(Unit.Preprocessor.getSpelling(Each));
  return llvm::join(Spelled, " ");
}

std::string bytes(const Inclusion &File, Span Part) {
  return File.Text.substr(Part.Offset, Part.Length);
}

TEST(Frontend, TokensComeAfterMacroExpansion) {
  parseSource("#define TWICE(x) x + x\nint n = TWICE(2);", [](const Parsed &P) {
    EXPECT_EQ(tokensOf(P.Unit), "int n = 2 + 2 ;");
  });
}

TEST(Frontend, TokensAreTheUsersOwnWithoutTheMarker) {
  parseSource("#include <mn/keywords.h>\n" + Prelude +
                  "MN_ASYNC Job f() { await(Park{}); return; }",
              [](const Parsed &P) {
                EXPECT_TRUE(llvm::StringRef(tokensOf(P.Unit))
                                .ends_with("; Job f ( ) { await ( Park { } ) "
                                           "; return ; }"));
                EXPECT_EQ(P.Unit.Markers.size(), 1U);
                ASSERT_EQ(P.Unit.AnnotatedBodies.size(), 1U);
                EXPECT_EQ(P.Unit.AnnotatedBodies.begin()->second,
                          Annotation::Plain);
              });
}

TEST(Frontend, RecordsHowEachConditionCameOut) {
  parseSource("#ifdef NO\n#elif 2 > 1\n#elif 3\n#endif\n", [](const Parsed &P) {
    const Inclusion &Main = P.Graph.Inclusions.front();
    ASSERT_EQ(Main.Conditions.size(), 2U);
    EXPECT_EQ(bytes(Main, Main.Conditions[0].Text), "ifdef NO");
    EXPECT_FALSE(Main.Conditions[0].Holds);
    EXPECT_EQ(bytes(Main, Main.Conditions[1].Text), "elif 2 > 1");
    EXPECT_TRUE(Main.Conditions[1].Holds);
  });
}

TEST(Frontend, RecordsAnIncludeThatAGuardKeptOut) {
  parseSource("#include <cstddef>\n#include <cstddef>\n", [](const Parsed &P) {
    const Inclusion &Main = P.Graph.Inclusions.front();
    ASSERT_EQ(Main.Includes.size(), 2U);
    EXPECT_EQ(bytes(Main, Main.Includes[0].Text), "#include <cstddef>");
    EXPECT_TRUE(Main.Includes[0].Entered);
    EXPECT_FALSE(Main.Includes[1].Entered);
    EXPECT_EQ(Main.Includes[0].Target, Main.Includes[1].Target);
  });
}

// Clang warns of these as it preprocesses, which here is before the parse.
TEST(Frontend, ACommentMayLookLikeAMistypedDoxygenOne) {
  parseSource("int a; //< one\nint b; /*< two */", [](const Parsed &P) {
    EXPECT_EQ(tokensOf(P.Unit), "int a ; int b ;");
  });
}

TEST(Frontend, RecordsEachUseOfTheCounter) {
  parseSource("int a = __COUNTER__, b = __COUNTER__;", [](const Parsed &P) {
    EXPECT_EQ(P.Unit.CounterUses.size(), 2U);
  });
}

} // namespace
} // namespace movenext::test
