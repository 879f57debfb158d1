//===- TemporarySlots.h - Slots for what an expression makes ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_TEMPORARYSLOTS_H
#define MOVENEXT_LIB_LOWERING_TEMPORARYSLOTS_H

#include "Subject.h"

namespace movenext {

/// Makes the slots of one full expression at a time, and knows how long each
/// must last: for that expression, or for the variable that extends it.
class TemporarySlots : Part {
public:
  explicit TemporarySlots(Subject &Lowered) : Part(Lowered) {}

  /// Gives the steps of one full expression a guard. `Declares` keeps what the
  /// last of them declares in scope.
  void fullExpression(TokenRange Range, Builder::Action Fill,
                      bool Declares = false);
  /// Says that only `Residual` is left of the current full expression, for a
  /// caller that must know before its last step whether there is a guard.
  void endWith(const Code &Residual, bool MayDissolve = true);
  /// Runs `Fill` for an initialiser whose extended temporaries belong to
  /// `Owner`, which may be null.
  void extendingInto(Scope *Owner, Builder::Action Fill);

  /// Runs `Fill` as a full expression whose slots all last as long as `Owner`.
  void within(Scope &Owner, Builder::Action Fill);

  /// The current full expression.
  Scope &current() const { return *Current; }
  Scope &ownerOf(bool IsExtended) const {
    return IsExtended && Declaring ? *Declaring : *Current;
  }
  /// Notes the temporary that a reference to `N` would extend, were its type
  /// known: `f().a.b`.
  void markExtended(const Node &N);
  bool isMarkedExtended(const Node &N) const { return Extended.contains(&N); }

  Slot &newSlot(Slot::Role Is, unsigned Token, Scope &Owner);
  /// The field of `Await`, which is constructed next.
  Slot &newField(const Node &Await);
  /// `Like` has the type and category of `Value`, if it is not null.
  Slot &save(const Code &Value, const clang::Expr *Like, unsigned Token,
             Scope &Owner, Slot::Role Is = Slot::Role::Temporary);
  /// The same for the current full expression. Gives the saved value.
  Code saveValue(const Code &Value, unsigned Token);
  /// Initialises a slot as `Type x = Value;` would.
  Slot &saveAs(const Code &Type, clang::QualType Concrete, const Code &Value,
               unsigned Token, Scope &Owner,
               Slot::Role Is = Slot::Role::Temporary, bool IsChecked = false);
  /// Saves a value whose type may be void.
  Slot &saveMaybeVoid(const Code &Value, unsigned Token);
  /// Leaves the slot empty in instantiations where `Value` cannot move.
  Slot &saveIfMovable(const Code &Value, unsigned Token);
  Code saveFlag(const Code &Value, unsigned Token);

  /// Before C++17, saving a prvalue takes a move, though compilers elide it.
  void requireElision(const clang::Expr *Saved, unsigned Token) const;

private:
  void dissolveGuard(const Code &Residual, bool Resumed);

  Scope *Current = nullptr;
  Scope *Declaring = nullptr;
  const Node *LastAwait = nullptr;
  llvm::DenseSet<const Node *> Extended;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_TEMPORARYSLOTS_H
