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
struct ParsedUnit;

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
  /// Hands over all that were defined so far, and have such a name.
  void finish(ParsedUnit &Unit);

  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &,
                    clang::SourceRange, const clang::MacroArgs *) override {
    noteUse(Name);
  }
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override {
    noteUse(Name);
  }
  void Defined(const clang::Token &Name, const clang::MacroDefinition &,
               clang::SourceRange) override {
    noteUse(Name);
  }
  void Ifdef(clang::SourceLocation, const clang::Token &Name,
             const clang::MacroDefinition &) override {
    noteUse(Name);
  }
  void Ifndef(clang::SourceLocation, const clang::Token &Name,
              const clang::MacroDefinition &) override {
    noteUse(Name);
  }
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *Definition) override;
  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind,
                        clang::FileID Previous,
                        clang::SourceLocation Loc) override;

private:
  const llvm::StringSet<> &supportWords();
  void noteUse(const clang::Token &Name);

  clang::Preprocessor &PP;
  const Identity &Files;
  llvm::StringRef SupportDir;
  llvm::StringSet<> Words;
  llvm::SetVector<clang::IdentifierInfo *> Clashing;
  llvm::StringMap<std::vector<clang::SourceLocation>> Uses;
  /// The outermost of our headers that is being read.
  clang::FileID Inside;
  std::vector<std::pair<clang::IdentifierInfo *, clang::MacroInfo *>> Hidden;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_MACROSHIELD_H
