//===- IncludeRecorder.cpp - Builds the include graph ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Recorders.h"
#include "movenext/Frontend/IncludeGraph.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace movenext {
namespace {

/// What `#include "Name"` tries first in the file `Includer`.
std::string siblingPath(StringRef Includer, StringRef Name) {
  size_t FileName = llvm::sys::path::filename(Includer).size();
  return (Includer.drop_back(FileName) + Name).str();
}

class IncludeRecorder : public PPCallbacks {
public:
  IncludeRecorder(Preprocessor &PP, bool ForClang, IncludeGraph &Graph)
      : PP(PP), SM(PP.getSourceManager()), ForClang(ForClang), Graph(Graph) {}

  void InclusionDirective(SourceLocation Hash, const Token &Keyword,
                          StringRef Name, bool IsAngled, CharSourceRange,
                          OptionalFileEntryRef File, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Pending = nullptr;
    PendingPath.clear();
    if (!File)
      return;
    IncludeDirective Directive;
    Directive.Name = Name.str();
    Directive.Path = File->getName();
    Directive.Target = Latest.lookup(&File->getFileEntry());
    Inclusion *Includer = inclusionAt(Hash);
    if (!Includer) {
      Pending = &Graph.Forced.emplace_back(std::move(Directive));
      return;
    }

    Directive.Text = readDirective(Hash).first;
    PresumedLoc End = SM.getPresumedLoc(
        Hash.getLocWithOffset(static_cast<int>(Directive.Text.Length)));
    Directive.PresumedFile = End.getFilename();
    Directive.PresumedLine = End.getLine();
    if (!IsAngled && isSibling(*Includer, Name, *File)) {
      Directive.IsSibling = true;
      if (!ForClang)
        PendingPath = siblingPath(Includer->Path, Name);
    }
    Directive.IsNext = Keyword.getIdentifierInfo()->isStr("include_next");
    Pending = &Includer->Includes.emplace_back(std::move(Directive));
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
    if (Reason != LexedFileChangeReason::EnterFile || !Entry)
      return;
    unsigned Index = Graph.Inclusions.size();
    if (Pending) {
      Pending->Target = Index;
      Pending->Entered = true;
      Pending = nullptr;
    }
    Latest[&Entry->getFileEntry()] = Index;
    Indices[File] = Index;

    Inclusion &New = Graph.Inclusions.emplace_back();
    New.File = File;
    New.Path = Entry->getName();
    New.RealPath = realPath(*Entry);
    New.Text = SM.getBufferData(File);
    New.InSystemDir = isInSystemDir(*Entry);
    New.IsSystem = SrcMgr::isSystem(Kind);
    // Where Clang says "./a.h", GCC says "a.h".
    if (!PendingPath.empty() && PendingPath != New.Path) {
      New.Path = PendingPath;
      SM.AddLineNote(SM.getLocForStartOfFile(File), 2,
                     static_cast<int>(SM.getLineTableFilenameID(New.Path)),
                     false, false, Kind);
    }
  }

  void HasInclude(SourceLocation Loc, StringRef Name, bool IsAngled,
                  OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind) override {
    Inclusion *Includer = inclusionAt(Loc);
    if (!Includer || !File ||
        (isInSystemDir(*File) &&
         (IsAngled || !isSibling(*Includer, Name, *File))))
      return;
    unsigned Offset = SM.getFileOffset(Loc);
    // A macro may have written the name.
    if (StringRef(Includer->Text).substr(Offset + 1).starts_with(Name))
      Includer->Probes.push_back(
          {Offset, static_cast<unsigned>(Name.size()) + 2});
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Inclusion *File = inclusionAt(Range.getBegin());
    if (!File || File->InSystemDir)
      return;
    static const llvm::Regex Include(
        "^[ \t]*(#[ \t]*include[ \t]*\"([^\"]+)\")");
    StringRef Text = File->Text;
    for (StringRef Line :
         llvm::split(Text.slice(SM.getFileOffset(Range.getBegin()),
                                SM.getFileOffset(Range.getEnd())),
                     '\n')) {
      SmallVector<StringRef, 3> Parts;
      if (!Include.match(Line, &Parts))
        continue;
      if (auto Sibling = PP.getFileManager().getOptionalFileRef(
              siblingPath(File->Path, Parts[2])))
        File->Skipped.push_back(
            {{static_cast<unsigned>(Parts[1].begin() - Text.begin()),
              static_cast<unsigned>(Parts[1].size())},
             realPath(*Sibling)});
    }
  }

  void PragmaDirective(SourceLocation Hash,
                       PragmaIntroducerKind Introducer) override {
    Inclusion *File = inclusionAt(Hash);
    if (!File || Introducer != PIK_HashPragma)
      return;
    auto [Text, LastWord] = readDirective(Hash);
    if (LastWord == "once" || LastWord == "system_header")
      File->HeaderPragmas.push_back(Text);
  }

  void If(SourceLocation Loc, SourceRange, ConditionValueKind Value) override {
    if (Value != CVK_NotEvaluated)
      addCondition(Loc, Value == CVK_True);
  }
  void Elif(SourceLocation Loc, SourceRange Range, ConditionValueKind Value,
            SourceLocation) override {
    If(Loc, Range, Value);
  }
  void Ifdef(SourceLocation Loc, const Token &,
             const MacroDefinition &Macro) override {
    addCondition(Loc, static_cast<bool>(Macro));
  }
  void Ifndef(SourceLocation Loc, const Token &,
              const MacroDefinition &Macro) override {
    addCondition(Loc, !Macro);
  }

private:
  void addCondition(SourceLocation Name, bool Holds) {
    if (Inclusion *File = inclusionAt(Name))
      File->Conditions.push_back({readDirective(Name).first, Holds});
  }

  Inclusion *inclusionAt(SourceLocation Loc) {
    auto Found = Indices.find(SM.getFileID(Loc));
    return Found == Indices.end() ? nullptr : &Graph.Inclusions[Found->second];
  }

  std::string realPath(FileEntryRef File) {
    StringRef Known = File.getFileEntry().tryGetRealPathName();
    return (Known.empty() ? PP.getFileManager().getCanonicalName(File) : Known)
        .str();
  }

  bool isInSystemDir(FileEntryRef File) {
    return SrcMgr::isSystem(PP.getHeaderSearchInfo().getFileDirFlavor(File));
  }

  bool isSibling(const Inclusion &Includer, StringRef Name, FileEntryRef File) {
    return PP.getFileManager().getOptionalFileRef(
               siblingPath(Includer.Path, Name)) == File;
  }

  /// The extent of a directive from `Hash` on, and its last identifier.
  std::pair<Span, StringRef> readDirective(SourceLocation Hash) const {
    auto [File, Begin] = SM.getDecomposedLoc(Hash);
    StringRef Text = SM.getBufferData(File);
    Lexer Raw(SM.getLocForStartOfFile(File), PP.getLangOpts(), Text.begin(),
              Text.begin() + Begin, Text.end());
    Raw.setParsingPreprocessorDirective(true);
    unsigned End = Begin;
    StringRef LastWord;
    Token Tok;
    for (Raw.LexFromRawLexer(Tok); !Tok.isOneOf(tok::eod, tok::eof);
         Raw.LexFromRawLexer(Tok)) {
      End = SM.getFileOffset(Tok.getLocation()) + Tok.getLength();
      if (Tok.is(tok::raw_identifier))
        LastWord = Tok.getRawIdentifier();
    }
    return {{Begin, End - Begin}, LastWord};
  }

  Preprocessor &PP;
  SourceManager &SM;
  bool ForClang;
  IncludeGraph &Graph;
  llvm::DenseMap<FileID, unsigned> Indices;
  llvm::DenseMap<const FileEntry *, unsigned> Latest;
  /// The directive whose file is about to be entered or skipped.
  IncludeDirective *Pending = nullptr;
  std::string PendingPath;
};

} // namespace

void recordIncludes(Preprocessor &PP, bool ForClang, IncludeGraph &Graph) {
  PP.addPPCallbacks(std::make_unique<IncludeRecorder>(PP, ForClang, Graph));
}

} // namespace movenext
