//===- Shielding.cpp - Keeping names out of machines ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shielding.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Frontend/Shield.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace movenext {

/// Whether a macro may give no token. Such a use stands between statements, as
/// a comment does, and so cannot be told from a generated word.
static bool mayVanish(const IdentifierInfo *Name, SourceLocation Use,
                      Preprocessor &PP, unsigned Depth = 4) {
  const MacroInfo *Macro =
      Name && Depth ? PP.getMacroDefinitionAtLoc(Name, Use).getMacroInfo()
                    : nullptr;
  if (!Macro || Macro->tokens_empty())
    return Macro;
  const IdentifierInfo *First = Macro->tokens().front().getIdentifierInfo();
  return First &&
         (First->isStr("_Pragma") || mayVanish(First, Use, PP, Depth - 1));
}

Fragment withoutClashingMacros(const Fragment &Text, SourceRange Range,
                               const ParsedUnit &Unit) {
  const SourceManager &SM = Unit.Preprocessor.getSourceManager();
  Fragment Before, Inside = Text, After;
  for (const std::string &Name : Unit.ShieldedMacros) {
    ArrayRef<SourceLocation> Uses = Unit.ShieldedMacroUses.at(Name);
    const SourceLocation *Next =
        llvm::partition_point(Uses, [&](SourceLocation Use) {
          return SM.isBeforeInTranslationUnit(Use, Range.getBegin());
        });
    // Its first use is its definition.
    if (Next == Uses.begin())
      continue;
    MacroHiding Lines(Name);
    Fragment Hide = Fragment::directives(Lines.Hide);
    Fragment Show = Fragment::directives(Lines.Show);
    // Where the user's code needs the macro, only generated words are hidden.
    if (Next != Uses.end() &&
        SM.isBeforeInTranslationUnit(*Next, Range.getEnd())) {
      if (!mayVanish(Unit.Preprocessor.getIdentifierInfo(Name), *Next,
                     Unit.Preprocessor))
        Inside = Inside.around(Name, Hide, Show);
    } else {
      Before += Hide;
      After += Show;
    }
  }
  return Before + Inside + After;
}

static bool hides(const DeclContext &Scope, StringRef Name) {
  return llvm::any_of(Scope.decls(), [&](const Decl *Each) {
    const auto *Named = dyn_cast<NamedDecl>(Each);
    if (isa<NamespaceDecl, NamespaceAliasDecl, TypeDecl>(Each) &&
        Named->getIdentifier() && Named->getName() == Name)
      return !Scope.getRedeclContext()->isTranslationUnit();
    return isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(Each) &&
           hides(*cast<DeclContext>(Each), Name);
  });
}

SmallVector<StringRef> hiddenNamespaces(const ParsedUnit &Unit) {
  SmallVector<StringRef> Names;
  for (StringRef Name : {"std", "mnx"})
    if (hides(*Unit.Context.getTranslationUnitDecl(), Name))
      Names.push_back(Name);
  return Names;
}

} // namespace movenext
