//===- Shielding.cpp - Keeping macros out of machines ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shielding.h"
#include "movenext/Frontend/ParsedUnit.h"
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
    Fragment Hide =
        Fragment::directives("#pragma push_macro(\"" + Name + "\")") +
        Fragment::directives("#undef " + Name);
    Fragment Show = Fragment::directives("#pragma pop_macro(\"" + Name + "\")");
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

} // namespace movenext
