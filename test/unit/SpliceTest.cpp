//===- SpliceTest.cpp - Changing directives that may have moved -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Splice.h"
#include <gtest/gtest.h>

namespace movenext::test {
namespace {

Span spanOf(const Inclusion &File, llvm::StringRef Part) {
  return {unsigned(File.Text.rfind(Part)), unsigned(Part.size())};
}

/// Replaces the whole file with `Lead`, and then `Copies` of its last `Part`.
Edit moved(const Inclusion &File, llvm::StringRef Lead, llvm::StringRef Part,
           int Copies = 1) {
  auto [Offset, Length] = spanOf(File, Part);
  TracedText New = {Lead.str()};
  while (Copies--)
    New.append(Part, {{Origin::Bytes, 0, Offset, Offset + Length}});
  return {0, unsigned(File.Text.size()), New.Text, New.Origins};
}

TEST(Splice, ChangesADirectiveBesideTheLowering) {
  Inclusion File;
  File.Text = "\xEF\xBB\xBF#include \\\n<a>\nold\n";
  Edit Lowering = {spanOf(File, "old").Offset, 3, "new"};
  Splice Text(File, Lowering);
  Text.replaceInLine(spanOf(File, "#include \\\n<a>"), "#include <b>");
  EXPECT_EQ(Text.text(), "#include <b>\n\nnew\n");
  EXPECT_EQ(Text.mark(), ByteOrderMark);
}

TEST(Splice, ChangesEachCopyOfADirectiveAndNothingThatLooksLikeOne) {
  Inclusion File;
  File.Text = "#include <a>\n";
  Edit Lowering = moved(File, "// #include <a>\n", File.Text, 2);
  Splice Text(File, Lowering);
  Text.replace(spanOf(File, "#include <a>"), "B");
  EXPECT_EQ(Text.text(), "// #include <a>\nB\nB\n");
}

TEST(Splice, GuardsAConditionOnlyInAMachine) {
  Inclusion File;
  File.Text = "#ifndef A";
  File.Conditions = {{spanOf(File, "ifndef A"), /*Holds=*/true}};
  EXPECT_EQ(Splice(File, {}).text(), File.Text);
  EXPECT_EQ(Splice(File, moved(File, "", File.Text)).text(),
            "#if (!defined A) || MN_LOWERED_FOR_ANOTHER_BRANCH");
}

TEST(Splice, GuardsAConditionThatHasAProbe) {
  Inclusion File;
  File.Text = "#if !__has_include(\"a\")\n";
  File.Conditions = {{spanOf(File, "if !__has_include(\"a\")"), false}};
  File.Probes = {{spanOf(File, "\"a\""), "<stddef.h>"}};
  Edit Lowering = moved(File, "{\n", File.Text);
  Splice Text(File, Lowering);
  Text.pinProbes();
  EXPECT_EQ(Text.text(), "{\n#if (!__has_include(<stddef.h>)) && "
                         "MN_LOWERED_FOR_ANOTHER_BRANCH\n");
}

} // namespace
} // namespace movenext::test
