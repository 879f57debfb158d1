//===- Identity.h - Posing as the user's compiler ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_IDENTITY_H
#define MOVENEXT_LIB_FRONTEND_IDENTITY_H

#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace clang {
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace movenext {

struct CompilerProfile;

/// Shows each file the predefined macros that it needs.
///
/// The user's code and libraries must take the `#if` branches that they will
/// take under the user's compiler. The C and C++ libraries must not: told that
/// they face GCC, they use extensions that Clang lacks. So there are two sets
/// of macros, exchanged whenever the preprocessor crosses between the two.
class Identity : public clang::PPCallbacks {
public:
  Identity(clang::Preprocessor &PP, const CompilerProfile &Compiler);

  /// Whether `Loc` is written in a header of the compiler or of its C or C++
  /// library.
  bool isInToolchain(clang::SourceLocation Loc) const;

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind,
                        clang::FileID Previous,
                        clang::SourceLocation Loc) override;
  void MacroExpands(const clang::Token &Name,
                    const clang::MacroDefinition &Definition,
                    clang::SourceRange Range,
                    const clang::MacroArgs *Args) override;

private:
  struct HiddenMacro {
    clang::IdentifierInfo *Name;
    /// Null if the other side leaves it undefined.
    clang::MacroInfo *Definition;
  };

  bool belongsToToolchain(clang::FileID File, clang::FileID Includer) const;
  void findDifferences();
  void exchangeMacros();

  clang::Preprocessor &PP;
  const CompilerProfile &Compiler;
  /// Clang's own, without those of the command line.
  std::vector<std::string> ClangMacros;
  std::vector<HiddenMacro> Hidden;
  /// What stands for `__has_builtin` and its kin in the user's code.
  llvm::DenseSet<const clang::MacroInfo *> FeatureTests;
  llvm::DenseSet<clang::FileID> ToolchainFiles;
  bool PosingAsUsers = false;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_IDENTITY_H
