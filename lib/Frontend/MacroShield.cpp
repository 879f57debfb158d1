//===- MacroShield.cpp - Keeping macros out of our headers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MacroShield.h"
#include "Identity.h"
#include "RawTokens.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Frontend/Shield.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace movenext {

// The test is a use, without which -Wunused-macros would fire on the #undef.
MacroHiding::MacroHiding(StringRef Name, StringRef LineEnd)
    : Hide(("#ifdef " + Name + LineEnd + "#endif" + LineEnd +
            "#pragma push_macro(\"" + Name + "\")" + LineEnd + "#undef " + Name)
               .str()),
      Show(("#pragma pop_macro(\"" + Name + "\")").str()) {}

std::string shield(ArrayRef<std::string> Macros, StringRef Lines,
                   StringRef LineEnd) {
  std::string Before, After;
  for (const std::string &Name : Macros) {
    MacroHiding Around(Name, LineEnd);
    Before += Around.Hide + LineEnd.str();
    After += LineEnd.str() + Around.Show;
  }
  return Before + Lines.str() + After;
}

/// Where our headers have a reserved name, or one like `ASIO_DECL`, they mean
/// the macro.
static bool isMeantAsMacro(StringRef Name) {
  return Name.starts_with("_") ||
         (Name.contains('_') && llvm::none_of(Name, llvm::isLower));
}

/// The words of our headers, but for those that they test with `#if`.
const llvm::StringSet<> &MacroShield::supportWords() {
  if (!Words.empty() || SupportDir.empty())
    return Words;
  llvm::StringSet<> Tested;
  for (StringRef Dir : {"include", "compat"}) {
    std::error_code Failure;
    for (llvm::sys::fs::recursive_directory_iterator
             Entry(SupportDir + Dir, Failure),
         End;
         !Failure && Entry != End; Entry.increment(Failure))
      if (auto Text = llvm::MemoryBuffer::getFile(Entry->path()))
        forEachRawToken((*Text)->getBuffer(), [&](const RawToken &Tok) {
          if (Tok.IsWord && Tok.isInCondition())
            Tested.insert(Tok.Text);
          else if (Tok.IsWord && Tok.Directive != "include")
            Words.insert(Tok.Text);
        });
  }
  for (StringRef Name : Tested.keys())
    Words.erase(Name);
  return Words;
}

void MacroShield::MacroDefined(const Token &Name, const MacroDirective *) {
  StringRef Word = Name.getIdentifierInfo()->getName();
  SourceLocation Loc = Name.getLocation();
  const SourceManager &SM = PP.getSourceManager();
  // Our headers use `errno` and `EOF`, but not the `I` of <complex.h>.
  if (isMeantAsMacro(Word) || Inside.isValid() ||
      SM.isWrittenInBuiltinFile(Loc) ||
      (Word.size() > 2 && Files.isInToolchain(Loc)))
    return;
  // A word in lower case may be one of the standard headers that ours include.
  // A library knows better than to define such a one.
  if ((llvm::none_of(Word, llvm::isUpper) &&
       (SM.isWrittenInMainFile(Loc) || SM.isWrittenInCommandLineFile(Loc))) ||
      supportWords().contains(Word))
    Clashing.insert(Name.getIdentifierInfo());
  noteUse(Name);
}

void MacroShield::noteUse(const Token &Name) {
  if (Clashing.contains(Name.getIdentifierInfo()))
    Uses[Name.getIdentifierInfo()->getName()].push_back(
        PP.getSourceManager().getExpansionLoc(Name.getLocation()));
}

std::vector<std::string> MacroShield::neededFor(FileEntryRef File) const {
  std::vector<std::string> Names;
  // The features come first in every file, and are made only of macros.
  if (Inside.isValid() || !File.getName().starts_with(SupportDir) ||
      File.getName().ends_with("/lowered/features.h"))
    return Names;
  for (const IdentifierInfo *Name : Clashing)
    if (Name->hasMacroDefinition())
      Names.push_back(Name->getName().str());
  return Names;
}

void MacroShield::finish(ParsedUnit &Unit) {
  for (const IdentifierInfo *Name : Clashing)
    Unit.ShieldedMacros.push_back(Name->getName().str());
  Unit.ShieldedMacroUses = std::move(Uses);
}

void MacroShield::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                   SrcMgr::CharacteristicKind, FileID Previous,
                                   SourceLocation) {
  if (Reason == LexedFileChangeReason::ExitFile) {
    if (Previous != Inside)
      return;
    for (auto [Name, Definition] : std::exchange(Hidden, {}))
      setMacro(PP, Name, Definition);
    Inside = FileID();
  } else if (auto Entry = PP.getSourceManager().getFileEntryRefForID(File)) {
    for (const std::string &Word : neededFor(*Entry)) {
      IdentifierInfo *Name = PP.getIdentifierInfo(Word);
      Hidden.emplace_back(Name, PP.getMacroInfo(Name));
      setMacro(PP, Name, nullptr);
      Inside = File;
    }
  }
}

} // namespace movenext
