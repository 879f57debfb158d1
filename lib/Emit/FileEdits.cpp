//===- FileEdits.cpp - Turns rewrites into edits of files -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FileEdits.h"
#include "Shielding.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Tooling/Core/Replacement.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {

void sortEdits(std::vector<Edit> &List) {
  llvm::stable_sort(List, [](const Edit &A, const Edit &B) {
    return std::pair(A.Offset, A.Length) < std::pair(B.Offset, B.Length);
  });
  List.erase(llvm::unique(List,
                          [](const Edit &A, const Edit &B) {
                            return A.Offset == B.Offset &&
                                   A.Length == B.Length && A.Text == B.Text;
                          }),
             List.end());
}

Edits removeMarkers(const ParsedUnit &Unit) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  Edits Result;
  for (SourceLocation Marker : Unit.Markers) {
    SourceLocation Spelled = SM.getSpellingLoc(Marker);
    auto [File, Offset] = SM.getDecomposedLoc(Spelled);
    if (!SM.getFileEntryRefForID(File))
      continue;
    StringRef Rest = SM.getBufferData(File).substr(Offset);
    StringRef Name = Rest.take_front(
        Lexer::MeasureTokenLength(Spelled, SM, Unit.Context.getLangOpts()));
    // A line continuation inside the name keeps the later lines where they are.
    for (StringRef Line : llvm::split(
             Rest.take_front(Name.size() +
                             Rest.drop_front(Name.size()).starts_with(" ")),
             '\n'))
      Result[File].push_back({unsigned(Offset + (Line.data() - Rest.data())),
                              unsigned(Line.split('\\').first.size()), ""});
  }
  return Result;
}

/// Sorts the respellings of a file. A macro's text is respelled once for each
/// use, so repeats are dropped, and any other overlap is an error.
static void reconcile(const SourceManager &SM, FileID File,
                      std::vector<Edit> &Respellings) {
  tooling::Replacements Disjoint;
  for (const Edit &Each : Respellings)
    if (llvm::errorToBool(
            Disjoint.add({"", Each.Offset, Each.Length, Each.Text})))
      SM.getDiagnostics().Report(
          SM.getComposedLoc(File, Each.Offset),
          SM.getDiagnostics().getCustomDiagID(
              DiagnosticsEngine::Error,
              "this text would have to be rewritten in two different ways"));
  Respellings.clear();
  for (const tooling::Replacement &Each : Disjoint)
    Respellings.push_back(
        {Each.getOffset(), Each.getLength(), Each.getReplacementText().str()});
}

Edits rewriteRanges(const ParsedUnit &Unit, const Tokens &Stream,
                    std::vector<TokenRange> Ranges, const Rewrites &Rewritten,
                    Edits Respellings, const EmitOptions &Options,
                    const Renderer::BodyWriter &WriteBody) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  for (auto &[File, List] : Respellings)
    reconcile(SM, File, List);
  llvm::sort(Ranges);
  SmallVector<StringRef> Hidden = hiddenNamespaces(Unit);
  Edits Result;
  for (auto Next = Ranges.begin(); Next != Ranges.end();) {
    // Ranges that share a macro's call are written together.
    std::optional<SourceText> Source;
    for (TokenRange Wanted = *Next;
         !Source || Wanted.End > Source->range().End;) {
      Source.emplace(Unit, Stream, Wanted, Respellings);
      for (; Next != Ranges.end() && Next->Begin < Source->range().End; ++Next)
        Wanted.End = std::max(Wanted.End, Next->End);
    }
    if (!Source->isWhole()) {
      DiagnosticsEngine &Diagnostics = Unit.Context.getDiagnostics();
      Diagnostics.Report(
          Stream.location(Source->range().Begin),
          Diagnostics.getCustomDiagID(DiagnosticsEngine::Error,
                                      "this function ends in another file; put "
                                      "all of its body in one"));
      continue;
    }
    unsigned Begin = Source->beginOffset();
    FileID File = Source->file();
    Fragment Text = Renderer(*Source, Stream, Rewritten, WriteBody).renderAll();
    for (StringRef Namespace : Hidden)
      Text = Text.fromGlobal(Namespace);
    if (WriteBody)
      Text =
          withoutClashingMacros(Text,
                                {SM.getComposedLoc(File, Begin),
                                 SM.getComposedLoc(File, Source->endOffset())},
                                Unit);
    if (WriteBody && !Options.LineDirectives)
      Text = Text.wrapped();
    Text += Source->counterUses() + Fragment::line(Source->endLine());
    auto [Finished, Origins] = Text.finish(
        {Options.LineDirectives ? Source->line(Source->range().Begin) : 0,
         lineEndAt(SM.getBufferData(File), Begin), File});
    Result[File].push_back(
        {Begin, Source->endOffset() - Begin, std::move(Finished),
         std::move(Origins),
         Sharing{Source->line(Source->range().Begin), Source->endLine()}});
  }

  for (auto &[File, List] : Respellings) {
    std::vector<Edit> &Whole = Result[File];
    llvm::erase_if(List, [&](const Edit &Each) {
      auto After = llvm::partition_point(
          Whole, [&](const Edit &E) { return E.Offset <= Each.Offset; });
      return After != Whole.begin() &&
             Each.Offset < After[-1].Offset + After[-1].Length;
    });
    llvm::append_range(Whole, List);
    sortEdits(Whole);
  }
  return Result;
}

} // namespace movenext
