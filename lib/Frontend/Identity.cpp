//===- Identity.cpp - Posing as the user's compiler -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Identity.h"
#include "ClangArguments.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {
namespace {

/// The user's compiler's macros are first defined under names with this prefix.
constexpr llvm::StringLiteral Prefix = "__movenext_users";

/// Whether macros of Clang's headers, which user code may call, expand to it.
bool servesClangHeaders(StringRef Name) {
  return Name.contains("_FMT") || Name.ends_with("_C_SUFFIX__") ||
         Name.ends_with("_WIDTH__") || Name.starts_with("__CLANG_ATOMIC") ||
         Name.starts_with("__FPCLASS") || Name.ends_with("_NORM_MAX__");
}

} // namespace

Identity::Identity(Preprocessor &PP, const CompilerProfile &Compiler)
    : PP(PP), Compiler(Compiler) {
  std::string Predefines = PP.getPredefines();
  auto [Builtin, CommandLine] =
      StringRef(Predefines).split("# 1 \"<command line>\"");
  for (StringRef Line : llvm::split(Builtin, '\n'))
    if (Line.consume_front("#define "))
      ClangMacros.push_back(Line.substr(0, Line.find_first_of(" (")).str());

  std::string Definitions;
  for (const auto &Macro : Compiler.Macros)
    Definitions +=
        ("#define " + Prefix + Macro.first() + Macro.second + "\n").str();
  PP.setPredefines(Predefines.insert(Builtin.size(), Definitions));
}

bool Identity::isInToolchain(SourceLocation Loc) const {
  const SourceManager &SM = PP.getSourceManager();
  return ToolchainFiles.contains(SM.getFileID(SM.getSpellingLoc(Loc)));
}

bool Identity::belongsToToolchain(FileID File, FileID Includer) const {
  const SourceManager &SM = PP.getSourceManager();
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  if (!Entry)
    return false;
  StringRef Path = Entry->getName();
  if (Path.starts_with(clangHeaderDir()))
    return true;
  // The C library shares its directory with every other library.
  return llvm::any_of(Compiler.IncludeDirs, [&](StringRef Dir) {
    return Path.starts_with(Dir) &&
           (Dir.contains("/c++/") || ToolchainFiles.contains(Includer) ||
            SM.getBufferData(File).take_front(1024).contains("GNU C Library"));
  });
}

void Identity::findDifferences() {
  const SourceManager &SM = PP.getSourceManager();
  auto Hide = [&](StringRef Name, MacroInfo *Users) {
    IdentifierInfo *Id = PP.getIdentifierInfo(Name);
    const MacroInfo *Clangs = PP.getMacroInfo(Id);
    // -D and -U speak to both compilers.
    const MacroDirective *Latest = PP.getLocalMacroDirectiveHistory(Id);
    if (Latest && Latest->getLocation().isValid() &&
        SM.isWrittenInCommandLineFile(Latest->getLocation()))
      return;
    if (!Users || !Clangs || !Users->isIdenticalTo(*Clangs, PP, true))
      Hidden.push_back({Id, Users});
  };
  for (StringRef Name : Compiler.Macros.keys())
    Hide(Name, PP.getMacroInfo(PP.getIdentifierInfo((Prefix + Name).str())));
  for (StringRef Name : ClangMacros)
    if (!Compiler.defines(Name) && !servesClangHeaders(Name))
      Hide(Name, nullptr);
  for (StringRef Name : Compiler.MissingOperators)
    Hide(Name, nullptr);
}

void Identity::exchangeMacros() {
  for (HiddenMacro &Macro : Hidden) {
    MacroInfo *Visible = PP.getMacroInfo(Macro.Name);
    if (Macro.Definition)
      PP.appendDefMacroDirective(Macro.Name, Macro.Definition);
    else if (Visible)
      PP.appendMacroDirective(
          Macro.Name, new (PP.getPreprocessorAllocator()) UndefMacroDirective(
                          PP.getSourceManager().getLocForStartOfFile(
                              PP.getPredefinesFileID())));
    Macro.Definition = Visible;
  }
  PosingAsUsers = !PosingAsUsers;
}

void Identity::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                SrcMgr::CharacteristicKind, FileID Previous,
                                SourceLocation) {
  // The main file is entered first, and the predefined macros on top of it.
  if (Previous.isInvalid() || File == PP.getPredefinesFileID())
    return;
  if (Hidden.empty())
    findDifferences();
  if (Reason == LexedFileChangeReason::EnterFile &&
      belongsToToolchain(File, Previous))
    ToolchainFiles.insert(File);
  if (PosingAsUsers == ToolchainFiles.contains(File))
    exchangeMacros();
}

} // namespace movenext
