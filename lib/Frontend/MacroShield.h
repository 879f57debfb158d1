//===- MacroShield.h - Keeping macros out of our headers --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_MACROSHIELD_H
#define MOVENEXT_LIB_FRONTEND_MACROSHIELD_H

#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class MacroInfo;
} // namespace clang

namespace movenext {

class Identity;

/// Undefines the user's macros, such as `N` or Qt's `slots`, while the parse
/// reads the runtime's headers, if those have a word of the same name. The
/// lowered file does the same, with `shield`.
class MacroShield : public clang::PPCallbacks {
public:
  MacroShield(clang::Preprocessor &PP, const Identity &Files,
              llvm::StringRef SupportDir)
      : PP(PP), Files(Files), SupportDir(SupportDir) {}

  /// The macros to undefine for an `#include` of `File` at this point.
  std::vector<std::string> neededFor(clang::FileEntryRef File) const;
  /// All that were defined so far, and have such a name.
  std::vector<std::string> all() const;

  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *Definition) override;
  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind,
                        clang::FileID Previous,
                        clang::SourceLocation Loc) override;

private:
  const llvm::StringSet<> &supportWords();

  clang::Preprocessor &PP;
  const Identity &Files;
  llvm::StringRef SupportDir;
  llvm::StringSet<> Words;
  llvm::SetVector<clang::IdentifierInfo *> Clashing;
  /// The outermost of our headers that is being read.
  clang::FileID Inside;
  std::vector<std::pair<clang::IdentifierInfo *, clang::MacroInfo *>> Hidden;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_MACROSHIELD_H
