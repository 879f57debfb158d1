//===- Support.cpp - Where the support headers come in --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "FileEdits.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {

/// The first tokens of the unit's top-level declarations.
static std::vector<unsigned> topLevelStarts(const ParsedUnit &Unit,
                                            const Tokens &Stream) {
  llvm::DenseSet<SourceLocation> ClosingBraces;
  for (const Decl *Each : Unit.Context.getTranslationUnitDecl()->decls())
    if (isa<FunctionDecl, FunctionTemplateDecl, NamespaceDecl, LinkageSpecDecl>(
            Each))
      ClosingBraces.insert(Each->getEndLoc());
  std::vector<unsigned> Starts = {0};
  int Depth = 0;
  for (unsigned Number = 0; Number < Stream.size(); ++Number) {
    const Token &Each = Stream[Number];
    Depth += int(Each.isOneOf(tok::l_brace, tok::l_paren)) -
             int(Each.isOneOf(tok::r_brace, tok::r_paren));
    if (Depth == 0 &&
        (Each.is(tok::semi) ||
         (Each.is(tok::r_brace) && ClosingBraces.contains(Each.getLocation()))))
      Starts.push_back(Number + 1);
  }
  return Starts;
}

/// Where a line can go before the text at `Offset`: above the comment that
/// leads it, but after `Earliest`.
static unsigned insertionPoint(StringRef Buffer, unsigned Earliest,
                               unsigned Offset) {
  size_t Point = Buffer.rfind('\n', Offset) + 1;
  StringRef Lead = Buffer.slice(Point, Offset);
  if (Point == 0 && Lead.consume_front("\xEF\xBB\xBF"))
    Point = 3;
  if (Point < Earliest || Lead.contains("*/") || Lead.contains(')'))
    return Offset;
  while (Point > 3) {
    size_t Above = Buffer.rfind('\n', Point - 1) + 1;
    StringRef Line = Buffer.slice(Above, Point).trim();
    if (Above < Earliest || !Line.starts_with("//") || Line.contains("*/"))
      break;
    Point = Above;
  }
  return Point;
}

void insertSupport(Edits &Into, const ParsedUnit &Unit, const Tokens &Stream,
                   ArrayRef<unsigned> Users, ArrayRef<std::string> Lines,
                   const EmitOptions &Options) {
  if (Users.empty())
    return;
  const SourceManager &SM = Unit.Context.getSourceManager();
  std::vector<unsigned> Starts = topLevelStarts(Unit, Stream);
  llvm::DenseSet<FileID> Done;
  for (unsigned User : Users) {
    auto Start = std::prev(llvm::upper_bound(Starts, User));
    auto Call = [&](unsigned Token) {
      return SM.getExpansionRange(Stream.location(Token));
    };
    while (*Start > 0 && Call(*Start).getBegin() == Call(*Start - 1).getBegin())
      --Start;
    auto [File, Offset] = SM.getDecomposedLoc(Call(*Start).getBegin());
    if (!Done.insert(File).second)
      continue;

    unsigned Earliest = 0;
    if (*Start > 0)
      if (auto [In, End] = SM.getDecomposedLoc(Call(*Start - 1).getEnd());
          In == File)
        Earliest = End + 1;
    StringRef Buffer = SM.getBufferData(File);
    unsigned Point = insertionPoint(Buffer, Earliest, Offset);
    StringRef LineEnd = lineEndAt(Buffer, Point);
    bool MidLine = Point > 3 && Buffer[Point - 1] != '\n';
    std::string Text = (MidLine ? LineEnd : "").str() +
                       llvm::join(Lines, LineEnd) + LineEnd.str();
    if (Options.LineDirectives)
      Text += "#line " + std::to_string(SM.getPresumedLineNumber(
                             SM.getComposedLoc(File, Point)));
    Into[File].push_back({Point, 0, Text + LineEnd.str()});
    sortEdits(Into[File]);
  }
}

} // namespace movenext
