//===- IncludeRecorder.cpp - Builds the include graph ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Identity.h"
#include "MacroShield.h"
#include "Recorders.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/IncludeGraph.h"
#include "movenext/Frontend/Parse.h"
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
  IncludeRecorder(Preprocessor &PP, const ParseRequest &Request,
                  const Identity &Files, const MacroShield &Shield,
                  IncludeGraph &Graph)
      : PP(PP), SM(PP.getSourceManager()), Request(Request), Files(Files),
        Shield(Shield), Graph(Graph) {}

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
    Directive.Shielded = Shield.neededFor(*File);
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
      if (!Request.Compiler.isClang())
        PendingPath = siblingPath(Includer->Path, Name);
    }
    Directive.IsNext = Keyword.getIdentifierInfo()->isStr("include_next");
    Pending = &Includer->Includes.emplace_back(std::move(Directive));
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID Includer,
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
    New.RealPath = realPath(PP, *Entry);
    New.Text = SM.getBufferData(File);
    New.InSystemDir = isInSystemDir(*Entry);
    New.By = authorOf(New, Includer);
    New.IsSystem = SrcMgr::isSystem(Kind);
    // Where Clang says "./a.h", GCC says "a.h".
    if (!PendingPath.empty() && PendingPath != New.Path) {
      New.Path = PendingPath;
      SM.AddLineNote(SM.getLocForStartOfFile(File), 2,
                     static_cast<int>(SM.getLineTableFilenameID(New.Path)),
                     false, false, Kind);
    }
    PendingPath.clear();
  }

  void FileSkipped(const FileEntryRef &, const Token &,
                   SrcMgr::CharacteristicKind) override {
    if (Pending)
      std::exchange(Pending, nullptr)->Shielded.clear();
    PendingPath.clear();
  }

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    DependsOnPlace |= Name.getIdentifierInfo()->isStr("__has_include_next");
  }

  void HasInclude(SourceLocation Loc, StringRef Name, bool IsAngled,
                  OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind) override {
    Inclusion *Asker = inclusionAt(SM.getExpansionLoc(Loc));
    if (!Asker || !File)
      return;
    bool IsSibling = !IsAngled && isSibling(*Asker, Name, *File);
    // Every compiler has this header.
    if ((IsSibling || !isInSystemDir(*File)) &&
        !pinOperand(*Asker, Loc, Name, "<stddef.h>"))
      DependsOnPlace |= IsSibling;
  }

  void HasEmbed(SourceLocation Loc, StringRef Name, bool IsAngled,
                OptionalFileEntryRef File) override {
    Inclusion *Asker = inclusionAt(SM.getExpansionLoc(Loc));
    if (Asker && File && !IsAngled && isSibling(*Asker, Name, *File))
      DependsOnPlace |= !pinOperand(*Asker, Loc, Name, quotedPath(*File));
  }

  void EmbedDirective(SourceLocation Hash, StringRef Name, bool IsAngled,
                      OptionalFileEntryRef File,
                      const LexEmbedParametersResult &) override {
    Inclusion *Asker = inclusionAt(Hash);
    if (!Asker || !File || IsAngled || !isSibling(*Asker, Name, *File))
      return;
    // The name, or the macro that gives it, follows `#` and `embed`.
    Lexer Raw = lexerAt(Hash);
    Token Operand;
    for (int I = 0; I < 3; ++I)
      Raw.LexFromRawLexer(Operand);
    Asker->Probes.push_back(
        {{SM.getFileOffset(Operand.getLocation()), Operand.getLength()},
         quotedPath(*File)});
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Inclusion *File = inclusionAt(Range.getBegin());
    if (!File || File->By == Author::Toolchain)
      return;
    unsigned Begin = SM.getFileOffset(Range.getBegin()),
             End = SM.getFileOffset(Range.getEnd());
    File->Unread.push_back({Begin, End - Begin});
    static const llvm::Regex Include(
        "^[ \t]*(#[ \t]*include[ \t]*\"([^\"]+)\")");
    StringRef Text = File->Text;
    for (StringRef Line : llvm::split(Text.slice(Begin, End), '\n')) {
      SmallVector<StringRef, 3> Parts;
      if (!Line.contains("include") || !Include.match(Line, &Parts))
        continue;
      if (auto Sibling = PP.getFileManager().getOptionalFileRef(
              siblingPath(File->Path, Parts[2])))
        File->Skipped.push_back(
            {{static_cast<unsigned>(Parts[1].begin() - Text.begin()),
              static_cast<unsigned>(Parts[1].size())},
             realPath(PP, *Sibling)});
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
    bool IsPinned = std::exchange(DependsOnPlace, false);
    Inclusion *File = inclusionAt(Name);
    if (!File)
      return;
    Span Text = readDirective(Name).first;
    auto IsInside = [&](const Probe &Each) {
      return Each.Text.Offset >= Text.Offset;
    };
    if (IsPinned) {
      llvm::erase_if(File->Probes, IsInside);
      StringRef Written =
          StringRef(File->Text).substr(Text.Offset, Text.Length);
      std::string Pinned =
          Written.take_while(llvm::isAlpha).str() + (Holds ? " 1" : " 0");
      Pinned.append(Written.count('\n'), '\n');
      File->Probes.push_back({Text, std::move(Pinned)});
    } else {
      File->Conditions.push_back({Text, Holds});
    }
  }

  /// Replaces the name of a file, if it is written out in the directive.
  bool pinOperand(Inclusion &Asker, SourceLocation Loc, StringRef Name,
                  std::string Pinned) const {
    auto [File, Offset] = SM.getDecomposedSpellingLoc(Loc);
    if (File != Asker.File ||
        Offset < SM.getDecomposedExpansionLoc(Loc).second ||
        !StringRef(Asker.Text).substr(Offset + 1).starts_with(Name))
      return false;
    Asker.Probes.push_back(
        {{Offset, static_cast<unsigned>(Name.size()) + 2}, std::move(Pinned)});
    return true;
  }

  std::string quotedPath(FileEntryRef File) const {
    return '"' + realPath(PP, File) + '"';
  }

  Author authorOf(const Inclusion &File, FileID Includer) const {
    StringRef Path = File.Path;
    if (Files.belongsToToolchain(File.File, Includer) ||
        (!Request.SupportDir.empty() && Path.starts_with(Request.SupportDir)))
      return Author::Toolchain;
    // pkg-config names such directories with -I.
    return File.InSystemDir || llvm::any_of(Request.Compiler.IncludeDirs,
                                            [&](StringRef Dir) {
                                              return Path.starts_with(Dir);
                                            })
               ? Author::Library
               : Author::User;
  }

  Inclusion *inclusionAt(SourceLocation Loc) {
    auto Found = Indices.find(SM.getFileID(Loc));
    return Found == Indices.end() ? nullptr : &Graph.Inclusions[Found->second];
  }

  bool isInSystemDir(FileEntryRef File) {
    return SrcMgr::isSystem(PP.getHeaderSearchInfo().getFileDirFlavor(File));
  }

  bool isSibling(const Inclusion &Includer, StringRef Name, FileEntryRef File) {
    return PP.getFileManager().getOptionalFileRef(
               siblingPath(Includer.Path, Name)) == File;
  }

  Lexer lexerAt(SourceLocation Loc) const {
    auto [File, Offset] = SM.getDecomposedLoc(Loc);
    StringRef Text = SM.getBufferData(File);
    return {SM.getLocForStartOfFile(File), PP.getLangOpts(), Text.begin(),
            Text.begin() + Offset, Text.end()};
  }

  /// The extent of a directive from `Hash` on, and its last identifier.
  std::pair<Span, StringRef> readDirective(SourceLocation Hash) const {
    Lexer Raw = lexerAt(Hash);
    Raw.setParsingPreprocessorDirective(true);
    unsigned Begin = SM.getFileOffset(Hash), End = Begin;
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
  const ParseRequest &Request;
  const Identity &Files;
  const MacroShield &Shield;
  IncludeGraph &Graph;
  llvm::DenseMap<FileID, unsigned> Indices;
  llvm::DenseMap<const FileEntry *, unsigned> Latest;
  /// The directive whose file is about to be entered or skipped.
  IncludeDirective *Pending = nullptr;
  std::string PendingPath;
  /// Whether the condition that is being evaluated could come out otherwise in
  /// another directory, through no operand that can be replaced.
  bool DependsOnPlace = false;
};

} // namespace

void recordIncludes(Preprocessor &PP, const ParseRequest &Request,
                    const Identity &Files, const MacroShield &Shield,
                    IncludeGraph &Graph) {
  PP.addPPCallbacks(
      std::make_unique<IncludeRecorder>(PP, Request, Files, Shield, Graph));
}

} // namespace movenext
