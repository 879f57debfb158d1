//===- Identity.cpp - Posing as the user's compiler -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Identity.h"
#include "ClangArguments.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {
namespace {

/// The user's compiler's macros are first defined under names with this prefix.
constexpr llvm::StringLiteral Prefix = "__movenext_users";

/// Operators whose answers differ between compilers. In the user's code each is
/// a macro that expands to `Answer`, which we define anew for every call.
constexpr llvm::StringLiteral AskedOperators[] = {
    "__has_attribute", "__has_builtin", "__has_cpp_attribute",
    "__has_extension", "__has_feature"};
constexpr llvm::StringLiteral Answer = "__movenext_answer";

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
  for (StringRef Name : AskedOperators)
    Definitions += ("#define " + Prefix + Name + "(x) " + Answer + "\n").str();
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
  if (Path.starts_with(clangHeaderDir()) || Path.contains("/include/c++/"))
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
  auto UsersMacro = [&](StringRef Name) {
    return PP.getMacroInfo(PP.getIdentifierInfo((Prefix + Name).str()));
  };
  for (StringRef Name : Compiler.Macros.keys())
    Hide(Name, UsersMacro(Name));
  for (StringRef Name : AskedOperators)
    if (!llvm::is_contained(Compiler.MissingOperators, Name)) {
      FeatureTests.insert(UsersMacro(Name));
      Hide(Name, UsersMacro(Name));
    }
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

void Identity::MacroExpands(const Token &Name,
                            const MacroDefinition &Definition, SourceRange,
                            const MacroArgs *Args) {
  if (!FeatureTests.contains(Definition.getMacroInfo()))
    return;
  std::string Test = PP.getSpelling(Name) + '(';
  for (const Token *Tok = Args->getUnexpArgument(0); Tok->isNot(tok::eof);
       ++Tok)
    Test += PP.getSpelling(*Tok);

  Token Value;
  Value.startToken();
  Value.setKind(tok::numeric_constant);
  PP.CreateString(Compiler.Evaluate(Test + ')').value_or("0"), Value);
  MacroInfo *Macro =
      PP.AllocateMacroInfo(Definition.getMacroInfo()->getDefinitionLoc());
  Macro->setTokens(Value, PP.getPreprocessorAllocator());
  Macro->setDefinitionEndLoc(Value.getLocation());
  PP.appendDefMacroDirective(PP.getIdentifierInfo(Answer), Macro);
}

} // namespace movenext
