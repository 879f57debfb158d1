//===- FragmentTest.cpp - Emit's text, and its origins --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emit/Lines.h"
#include "Emit/SourceText.h"
#include <gtest/gtest.h>

namespace movenext::test {
namespace {

using namespace std::string_literals;

TEST(Fragment, IndentsAllButFixedLinesAndDirectives) {
  Fragment Text = "a\nb" + Fragment::fixed("R\"(\n)\"") +
                  Fragment::directives("#if X\n#endif") + "c";
  EXPECT_EQ(Text.indented("  ").str(), "a\n  bR\"(\n)\"\n#if X\n#endif\n  c");
}

TEST(Fragment, WritesALineDirectiveOnlyWhereTheLineIsWrong) {
  Fragment Text = "a\n" + Fragment::line(6) + "b\n  " + Fragment::line(9) + "c";
  EXPECT_EQ(Text.finish({5, "\n"}).Text, "a\nb\n#line 9\n  c");
  EXPECT_EQ(Text.str(), "a\nb\n  c");
}

TEST(Fragment, UsesTheFilesLineEndsOutsideFixedText) {
  EXPECT_EQ(("a  \nb" + Fragment::fixed("\n")).finish({0, "\r\n"}).Text,
            "a\r\nb\n");
}

TEST(Fragment, KeepsTheUsersZeroBytes) {
  EXPECT_EQ(Fragment::fixed("\"\0\""s).str(), "\"\0\""s);
}

TEST(Fragment, LetsNoBackslashTakeInTheNextLine) {
  EXPECT_EQ(unindent("// a \\\n  b\n", "  "), "// a b\n");
  EXPECT_EQ(unindent("// a \\ \r\n\n", ""), "// a \n");
  EXPECT_EQ((Fragment::directives("#define A \\") + "b").str(),
            "\n#define A \\\n\nb");
}

TEST(Fragment, AJointSeparatesOnlyWords) {
  Fragment Left = "a" + Fragment::joint() + Fragment::line(1);
  EXPECT_EQ((Left + "b").str(), "a b");
  EXPECT_EQ((Left + "+").str(), "a+");
}

TEST(Fragment, GivesEachCopyItsFinalPlace) {
  Lines Block("  ");
  Block.open("");
  Block.add("x" + Fragment::joint() + Fragment::fixed("CALL").giving({40, 43}));
  Block.addDirectives(Fragment::fixed("#if A\n#endif", 100));
  Block.close();
  auto [Text, Origins] = Block.take().finish({1, "\r\n"});
  ASSERT_EQ(Origins.size(), 2U);
  EXPECT_EQ(Origins[0].Of, Origin::Tokens);
  EXPECT_EQ(Text.substr(Origins[0].At, 4), "CALL");
  EXPECT_EQ(std::pair(Origins[0].Begin, Origins[0].End), std::pair(40U, 43U));
  EXPECT_EQ(Origins[1].Of, Origin::Bytes);
  EXPECT_EQ(Origins[1].Begin, 100U);
  EXPECT_EQ(Text.substr(Origins[1].At, Origins[1].End - Origins[1].Begin),
            "#if A\n#endif");
}

TEST(TracedText, AnEditCutsAndMovesOrigins) {
  TracedText Whole = {"abcdef", {{Origin::Bytes, 0, 10, 16}}};
  auto [Text, Origins] =
      Whole.edited({{2, 1, "<X>", {{Origin::Tokens, 1, 7, 8}}}});
  EXPECT_EQ(Text, "ab<X>def");
  std::vector<std::tuple<unsigned, unsigned, unsigned>> Seen;
  Seen.reserve(Origins.size());
  for (const Origin &Each : Origins)
    Seen.emplace_back(Each.At, Each.Begin, Each.End);
  EXPECT_EQ(Seen, decltype(Seen)({{0, 10, 12}, {3, 7, 8}, {5, 13, 16}}));
}

TEST(TracedTextDeathTest, EditsMayNotOverlap) {
  EXPECT_DEATH(TracedText{"abcdef"}.edited({{0, 3, ""}, {2, 2, ""}}),
               "two edits overlap at byte 2");
}

TEST(LineEnd, IsThatOfTheLineOrElseOfTheFirst) {
  EXPECT_EQ(lineEndAt("a\nb\r\nc"), "\n");
  EXPECT_EQ(lineEndAt("a\nb\r\nc", 2), "\r\n");
  EXPECT_EQ(lineEndAt("a\r\nb\nc", 5), "\r\n");
  EXPECT_EQ(lineEndAt("a\rb"), "\r");
  EXPECT_EQ(lineEndAt("a"), "\n");
}

} // namespace
} // namespace movenext::test
