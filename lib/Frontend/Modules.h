//===- Modules.h - C++20 modules, read as text ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_MODULES_H
#define MOVENEXT_LIB_FRONTEND_MODULES_H

#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/StringSet.h"

namespace movenext {

struct IncludeGraph;
struct ModuleSyntax;
struct ParseRequest;

/// Clang cannot load what another compiler made of a module. So the parse reads
/// the source of each imported interface where the `import` stands, and sees
/// the unit as an ordinary file.
class ModuleReader : public clang::PPCallbacks {
public:
  ModuleReader(clang::Preprocessor &PP, const ParseRequest &Request,
               ModuleSyntax &Main)
      : PP(PP), Request(Request), Main(Main) {}

  /// To be called after each token. Takes a module's declaration or an import
  /// off the end of `Tokens`, and acts on it.
  void advance(std::vector<clang::Token> &Tokens);
  /// Removes each `export`, and marks what only an import leads to.
  void finish(std::vector<clang::Token> &Tokens, IncludeGraph &Graph) const;
  /// To follow an error of the parse.
  void explain() const;

  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *Definition) override;
  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind,
                        clang::FileID Previous,
                        clang::SourceLocation Loc) override;

private:
  void declare(llvm::StringRef Name, bool IsExported,
               clang::SourceLocation Loc);
  void import(std::string Name, clang::SourceLocation Loc);
  void fail(clang::SourceLocation Loc, const llvm::Twine &Message) const;

  clang::Preprocessor &PP;
  const ParseRequest &Request;
  ModuleSyntax &Main;
  /// The first token of the current line.
  size_t LineStart = 0;
  llvm::StringSet<> Imported;
  /// The module of each file that declares one, without the partition.
  llvm::DenseMap<clang::FileID, std::string> Names;
  /// The macros that each file defines. A module's own do not leave it.
  llvm::DenseMap<clang::FileID, std::vector<clang::IdentifierInfo *>> Macros;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_MODULES_H
