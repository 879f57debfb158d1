//===- Support.cpp - Where the support headers come in --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "FileEdits.h"
#include "PragmaRegions.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Frontend/Shield.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {

/// The first tokens of the unit's top-level declarations.
static std::vector<unsigned> topLevelStarts(const ParsedUnit &Unit,
                                            const Tokens &Stream) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  auto FileOf = [&](unsigned Token) {
    return SM.getFileID(SM.getExpansionLoc(Stream.location(Token)));
  };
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
    // A function of the toolchain has no body in the AST, but may end a header.
    if (Depth == 0 &&
        (Each.is(tok::semi) || (Each.is(tok::r_brace) &&
                                (ClosingBraces.contains(Each.getLocation()) ||
                                 (FileOf(Number) != FileOf(Number + 1) &&
                                  !Stream.is(Number + 1, tok::semi))))))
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

namespace {

/// Finds places between top-level declarations where our headers may be read.
class Placer {
public:
  Placer(const ParsedUnit &Unit, const Tokens &Stream)
      : Unit(Unit), Stream(Stream), SM(Unit.Context.getSourceManager()),
        Starts(topLevelStarts(Unit, Stream)), Regions(findPragmaRegions(Unit)) {
    // A pragma that lasts from before the first system header is meant for all
    // headers, and the macros that configure those may yet follow it.
    if (!Regions.empty() && Regions.back().getEnd().isInvalid() &&
        llvm::none_of(
            llvm::seq(tokenAfter(Regions.back().getBegin())),
            [&](unsigned Token) { return SM.isInSystemHeader(call(Token)); }))
      Regions.pop_back();
  }

  /// The latest place before a token that is outside any module.
  SourceLocation before(unsigned Token) const {
    SourceLocation Loc = call(startOf(Token));
    // GCC wants headers before imports, and they must be no part of a module.
    for (SourceLocation Limit :
         {Unit.Module.FirstImport, Unit.Module.Declaration})
      if (Limit.isValid() && isBefore(Limit, Loc))
        Loc = Limit;
    return Loc;
  }

  /// The latest place, from `Loc` back, that is also outside the pragmas.
  SourceLocation outsidePragmas(SourceLocation Loc) const {
    for (SourceRange Region : llvm::reverse(Regions))
      if (isBefore(Region.getBegin(), Loc) &&
          (Region.getEnd().isInvalid() || isBefore(Loc, Region.getEnd()))) {
        SourceLocation Begin = inFileAround(Region.getBegin(), Loc);
        unsigned First = tokenAfter(Begin);
        Loc = startOf(First) == First ? Begin : call(startOf(First));
      }
    return Loc;
  }

  /// The offset after the last token before `Loc`, if that is in its file.
  unsigned endOfTokenBefore(SourceLocation Loc) const {
    unsigned Next = tokenAfter(Loc);
    if (Next == 0)
      return 0;
    auto [File, Offset] = SM.getDecomposedLoc(
        SM.getExpansionRange(Stream.location(Next - 1)).getEnd());
    return File == SM.getFileID(Loc) ? Offset + 1 : 0;
  }

private:
  SourceLocation call(unsigned Token) const {
    return SM.getExpansionLoc(Stream.location(Token));
  }

  bool isBefore(SourceLocation A, SourceLocation B) const {
    return SM.isBeforeInTranslationUnit(SM.getExpansionLoc(A),
                                        SM.getExpansionLoc(B));
  }

  /// `Loc`, or the start of the `#include` that leads to it from a file that
  /// also leads to `Inner`. A header of pragmas is no place for ours.
  SourceLocation inFileAround(SourceLocation Loc, SourceLocation Inner) const {
    auto Up = [&](SourceLocation From) {
      return SM.getExpansionLoc(SM.getIncludeLoc(SM.getFileID(From)));
    };
    llvm::SmallDenseSet<FileID> Around;
    for (; Inner.isValid(); Inner = Up(Inner))
      Around.insert(SM.getFileID(Inner));
    Loc = SM.getExpansionLoc(Loc);
    while (!Around.contains(SM.getFileID(Loc)) && Up(Loc).isValid() &&
           SM.getFileEntryRefForID(SM.getFileID(Up(Loc))))
      Loc = Up(Loc).getLocWithOffset(1 -
                                     int(SM.getSpellingColumnNumber(Up(Loc))));
    return Loc;
  }

  /// The first token at `Loc` or after it.
  unsigned tokenAfter(SourceLocation Loc) const {
    return llvm::partition_point(Unit.Tokens,
                                 [&](const Token &Each) {
                                   return isBefore(Each.getLocation(), Loc);
                                 }) -
           Unit.Tokens.begin();
  }

  /// Goes back to a declaration that begins outside any macro.
  unsigned startOf(unsigned Token) const {
    auto Start = std::prev(llvm::upper_bound(Starts, Token));
    while (*Start > 0 && call(*Start) == call(*Start - 1))
      --Start;
    return *Start;
  }

  const ParsedUnit &Unit;
  const Tokens &Stream;
  const SourceManager &SM;
  std::vector<unsigned> Starts;
  std::vector<SourceRange> Regions;
};

} // namespace

void insertSupport(Edits &Into, const ParsedUnit &Unit, const Tokens &Stream,
                   ArrayRef<unsigned> Users, ArrayRef<std::string> Lines,
                   const EmitOptions &Options) {
  if (Users.empty())
    return;
  const SourceManager &SM = Unit.Context.getSourceManager();
  Placer Places(Unit, Stream);
  std::vector<SourceLocation> Chosen;
  llvm::DenseSet<FileID> Done, DoneEarlier;
  for (unsigned User : Users) {
    SourceLocation Loc = Places.before(User);
    if (!Done.insert(SM.getFileID(Loc)).second)
      continue;
    Chosen.push_back(Loc);
    // The pragma may be in a branch that the compiler does not take. If it is
    // not, the later
    // `#include` does nothing.
    if (SourceLocation Earlier = Places.outsidePragmas(Loc);
        Earlier != Loc && DoneEarlier.insert(SM.getFileID(Earlier)).second)
      Chosen.push_back(Earlier);
  }

  for (SourceLocation Loc : Chosen) {
    auto [File, Offset] = SM.getDecomposedLoc(Loc);
    StringRef Buffer = SM.getBufferData(File);
    unsigned Point =
        insertionPoint(Buffer, Places.endOfTokenBefore(Loc), Offset);
    StringRef LineEnd = lineEndAt(Buffer, Point);
    bool MidLine = Point > 3 && Buffer[Point - 1] != '\n';
    std::string Text = (MidLine ? LineEnd : "").str();
    // Only directives may come before a module's declaration, after `module;`.
    bool InFragment = Loc == Unit.Module.Declaration;
    if (InFragment && !Unit.Module.HasGlobalFragment)
      Text += "module;" + LineEnd.str();
    Text += shield(Unit.ShieldedMacros,
                   llvm::join(InFragment ? Lines.take_front() : Lines, LineEnd),
                   LineEnd) +
            LineEnd.str();
    unsigned Line = SM.getPresumedLineNumber(SM.getComposedLoc(File, Point));
    if (Options.LineDirectives)
      Text += "#line " + std::to_string(Line);
    // It goes ahead of whatever else is inserted there.
    Into[File].insert(
        Into[File].begin(),
        {Point, 0, Text + LineEnd.str(), {}, Sharing{Line, Line}});
    sortEdits(Into[File]);
  }
}

} // namespace movenext
