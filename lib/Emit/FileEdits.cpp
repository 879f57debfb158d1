//===- FileEdits.cpp - Turns rewrites into edits of files -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FileEdits.h"
#include "Text.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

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
    unsigned Length =
        Name.size() + Rest.drop_front(Name.size()).starts_with(" ");
    // A line continuation inside the name keeps the later lines where they are.
    std::string Continuations;
    for (size_t I = 0; I < Name.count('\n'); ++I)
      Continuations += "\\" + lineEndAt(Unit, File, Offset).str();
    Result[File].push_back({Offset, Length, Continuations});
  }
  for (auto &[File, List] : Result)
    sortEdits(List);
  return Result;
}

StringRef lineEndAt(const ParsedUnit &Unit, FileID File, unsigned Offset) {
  StringRef Buffer = Unit.Context.getSourceManager().getBufferData(File);
  return (Buffer.substr(Offset).contains('\n') ? Buffer.substr(Offset) : Buffer)
      .detectEOL();
}

Edits rewriteRanges(const ParsedUnit &Unit, const Tokens &Stream,
                    std::vector<TokenRange> Ranges, const Rewrites &Rewritten,
                    Edits Respellings, const EmitOptions &Options,
                    const Renderer::BodyWriter &WriteBody) {
  for (auto &[File, List] : Respellings)
    sortEdits(List);
  llvm::sort(Ranges);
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
    std::string Text =
        Renderer(*Source, Stream, Rewritten, WriteBody).renderAll() +
        Source->counterUses() + text::origin(Source->endLine());
    unsigned Begin = Source->beginOffset();
    Result[Source->file()].push_back(
        {Begin, Source->endOffset() - Begin,
         text::finish(
             Text,
             {Options.LineDirectives ? Source->line(Source->range().Begin) : 0,
              lineEndAt(Unit, Source->file(), Begin)})});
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
