//===- TextTest.cpp - Emit's text, and its origins ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emit/Text.h"
#include <gtest/gtest.h>

namespace movenext::test {
namespace {

using namespace std::string_literals;

std::string finished(llvm::StringRef Text, unsigned Line = 0) {
  return text::finish(Text, {Line, "\n"}).Text;
}

TEST(Text, IndentsAllButFixedLinesAndDirectives) {
  std::string Text = "a\nb" + text::fixed("R\"(\n)\"") +
                     text::directives("#if X\n#endif") + "c";
  EXPECT_EQ(finished(text::indent(Text, "  ")),
            "a\n  bR\"(\n)\"\n#if X\n#endif\n  c");
}

TEST(Text, WritesALineDirectiveOnlyWhereTheLineIsWrong) {
  std::string Text = "a\n" + text::origin(6) + "b\n  " + text::origin(9) + "c";
  EXPECT_EQ(finished(Text, 5), "a\nb\n#line 9\n  c");
  EXPECT_EQ(finished(Text), "a\nb\n  c");
}

TEST(Text, UsesTheFilesLineEndsOutsideFixedText) {
  EXPECT_EQ(text::finish("a  \nb" + text::fixed("\n"), {0, "\r\n"}).Text,
            "a\r\nb\n");
}

TEST(Text, KeepsTheUsersZeroBytes) {
  EXPECT_EQ(finished(text::escape("\"\0L1;\""s)), "\"\0L1;\""s);
}

TEST(Text, LetsNoBackslashTakeInTheNextLine) {
  EXPECT_EQ(text::unindent("// a \\\n  b\n", "  "), "// a b\n");
  EXPECT_EQ(text::unindent("// a \\ \r\n\n", ""), "// a \n");
  EXPECT_EQ(finished(text::directives("#define A \\") + "b"),
            "\n#define A \\\n\nb");
}

TEST(Text, SeparatesWordsAcrossMarks) {
  std::string Left = "a" + text::origin(1), Right = text::copyOfTokens(2, 3);
  std::string Words = Left + Right + "b", Others = Left + Right + "+";
  text::separateWords(Words, Left.size());
  text::separateWords(Others, Left.size());
  EXPECT_EQ(finished(Words), "a b");
  EXPECT_EQ(finished(Others), "a+");
}

TEST(Text, GivesEachCopyItsFinalPlace) {
  text::Lines Block("  ");
  Block.open("");
  Block.add(text::origin(7) + text::copyOfTokens(40, 43) + "CALL");
  Block.addDirectives(text::copyOfBytes("#if A\n#endif", 100));
  Block.close();
  auto [Text, Origins] = text::finish(Block.str(), {1, "\r\n"});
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
