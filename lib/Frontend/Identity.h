//===- Identity.h - Posing as the user's compiler ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_IDENTITY_H
#define MOVENEXT_LIB_FRONTEND_IDENTITY_H

#include "Readings.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace clang {
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace movenext {

struct CompilerProfile;

/// Defines a macro, or with no `Definition` undefines it.
void setMacro(clang::Preprocessor &PP, clang::IdentifierInfo *Name,
              clang::MacroInfo *Definition);

/// The path without links, by which a `Reading` knows a file.
std::string realPath(clang::Preprocessor &PP, clang::FileEntryRef File);

/// Shows each file the predefined macros that it needs.
///
/// The user's code and libraries should take the `#if` branches that they will
/// take under the user's compiler. The C and C++ libraries must not: told that
/// they face GCC, they use extensions that Clang lacks. Nor must what the
/// reading excepts. So there are two sets of macros, exchanged whenever the
/// preprocessor crosses between the two.
class Identity : public clang::PPCallbacks {
public:
  Identity(clang::Preprocessor &PP, const CompilerProfile &Compiler,
           const Reading &Plan);

  /// Whether `Loc` is written in a header of the compiler or of its C or C++
  /// library.
  bool isInToolchain(clang::SourceLocation Loc) const;

  /// The same for a file that is being entered.
  bool belongsToToolchain(clang::FileID File, clang::FileID Includer) const;

  /// To be called after each token.
  void advance() {
    if (!Plan.empty())
      choose();
  }

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind,
                        clang::FileID Previous,
                        clang::SourceLocation Loc) override;
  void MacroExpands(const clang::Token &Name,
                    const clang::MacroDefinition &Definition,
                    clang::SourceRange Range,
                    const clang::MacroArgs *Args) override;

  // Any of these may be the last thing before an `#if`.
  void MacroDefined(const clang::Token &,
                    const clang::MacroDirective *) override {
    advance();
  }
  void MacroUndefined(const clang::Token &, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override {
    advance();
  }
  void FileSkipped(const clang::FileEntryRef &, const clang::Token &,
                   clang::SrcMgr::CharacteristicKind) override {
    advance();
  }
  void PragmaDirective(clang::SourceLocation,
                       clang::PragmaIntroducerKind) override {
    advance();
  }
  void SourceRangeSkipped(clang::SourceRange, clang::SourceLocation) override {
    advance();
  }
  void Endif(clang::SourceLocation, clang::SourceLocation) override {
    advance();
  }
  void If(clang::SourceLocation, clang::SourceRange,
          ConditionValueKind Value) override {
    if (Value == CVK_True)
      advance();
  }
  void Ifdef(clang::SourceLocation, const clang::Token &,
             const clang::MacroDefinition &Macro) override {
    if (Macro)
      advance();
  }
  void Ifndef(clang::SourceLocation, const clang::Token &,
              const clang::MacroDefinition &Macro) override {
    if (!Macro)
      advance();
  }

private:
  struct HiddenMacro {
    clang::IdentifierInfo *Name;
    /// Null if the other side leaves it undefined.
    clang::MacroInfo *Definition;
  };

  void findDifferences();
  void choose();
  void exchangeMacros();

  clang::Preprocessor &PP;
  const CompilerProfile &Compiler;
  const Reading &Plan;
  std::string NativeHeaders;
  llvm::DenseSet<clang::FileID> NativeFiles;
  /// Clang's own, without those of the command line.
  std::vector<std::string> ClangMacros;
  std::vector<HiddenMacro> Hidden;
  /// What stands for `__has_builtin` and its kin in the user's code.
  llvm::DenseSet<const clang::MacroInfo *> FeatureTests;
  llvm::DenseSet<clang::FileID> ToolchainFiles;
  llvm::DenseMap<clang::FileID, FileReading> Entered;
  bool PosingAsUsers = false;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_IDENTITY_H
