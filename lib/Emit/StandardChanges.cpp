//===- StandardChanges.cpp - From respelled tokens to edits ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FileEdits.h"
#include "Standard.h"
#include "Support.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext::standard {

Changes::Changes(const ParsedUnit &Unit, const Tokens &Stream)
    : Unit(Unit), Stream(Stream), InPlace(removeMarkers(Unit)) {
  for (SourceLocation Use : Unit.CounterUses)
    CutCalls.insert(Unit.Context.getSourceManager().getExpansionLoc(Use));
}

SourceLocation Changes::callOf(unsigned Token) const {
  return Unit.Context.getSourceManager().getExpansionLoc(
      Stream.location(Token));
}

void Changes::rewrite(TokenRange Range, Code Text) {
  CutCalls.insert(callOf(Range.Begin));
  CutCalls.insert(callOf(Range.End - 1));
  for (const Piece &Each : Text)
    if (Each.Is == Piece::Source)
      for (unsigned Edge : {Each.Range.Begin, Each.Range.End})
        if (callOf(Edge - 1) == callOf(Edge))
          CutCalls.insert(callOf(Edge));
  Ranges.push_back(Range);
  Rewritten.add({Range, &Texts.emplace_back(std::move(Text))});
}

void Changes::respell(unsigned Token, const std::string &Text) {
  auto [File, Offset] =
      Unit.Context.getSourceManager().getDecomposedSpellingLoc(
          Stream.location(Token));
  InPlace[File].push_back({Offset, Stream[Token].getLength(), Text});
  Respelled.emplace_back(Token, Text);
}

Edits Changes::finish(const EmitOptions &Options) && {
  // In a range that is written anew, only whole calls are copied from the file.
  for (auto &[Token, Text] : Respelled)
    if (Stream.location(Token).isFileID() || CutCalls.contains(callOf(Token)))
      Rewritten.add({TokenRange::at(Token), &Texts.emplace_back(Text)});

  Edits Result =
      rewriteRanges(Unit, Stream, std::move(Ranges), Rewritten,
                    std::move(InPlace), Options, /*WriteBody=*/nullptr);
  for (auto &[Header, Users] : Headers) {
    llvm::sort(Users);
    insertSupport(Result, Unit, Stream, Users,
                  {("#include <" + Header + ">").str()}, Options);
  }
  return Result;
}

} // namespace movenext::standard
