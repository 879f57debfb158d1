//===- StaticsInTypes.cpp - Statics that a field's type needs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StaticsInTypes.h"

using namespace clang;

namespace movenext {

/// Whether `Token` is in a slot's type, or in a declaration that one names.
static bool isNeededAhead(unsigned Token, const Coroutine &Planned) {
  SmallVector<const LocalDeclaration *> Around;
  for (const LocalDeclaration &Local : Planned.Locals)
    if (Local.Text.holds(TokenRange::at(Token)))
      Around.push_back(&Local);
  auto Needs = [&](const Piece &P) {
    TokenRange Range = P.Made ? P.Made->Range : P.Range;
    return Range.contains(Token) || llvm::any_of(Around, [&](auto *Local) {
             return llvm::any_of(Local->Names, [&](StringRef Name) {
               return Planned.Identifiers.occursIn(Name, Range);
             });
           });
  };
  return llvm::any_of(Planned.Slots, [&](const Slot &Each) {
    return Each.hasStorage() && (Each.Probe + Each.Type).anyPiece(Needs);
  });
}

void checkStaticsInTypes(Subject &Lowered) {
  for (const Slot &Each : Lowered.Result.Slots) {
    const auto *Binding = dyn_cast_or_null<BindingDecl>(Each.Declaration);
    const auto *Variable = dyn_cast_or_null<VarDecl>(
        Binding ? Binding->getDecomposedDecl() : Each.Declaration);
    if (!Variable || !Variable->isStaticLocal())
      continue;
    for (const Mention &Use : Lowered.Found.mentionsOf(Each.Declaration))
      if ((Use.InConstant || (Binding && Use.Nested)) &&
          isNeededAhead(Use.Token, Lowered.Result))
        Lowered.refuse(
            Use.Token,
            "the type of something that lives across a suspension "
            "needs this static; move the static out of the function");
  }
}

} // namespace movenext
