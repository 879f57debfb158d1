//===- Locals.h - The variables that have been hoisted ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_LOCALS_H
#define MOVENEXT_LIB_LOWERING_LOCALS_H

#include "Declarators.h"
#include "Subject.h"

namespace movenext {

/// Knows which of the user's variables have slots, and gives those their types
/// and initialisers.
class Locals : Part {
public:
  explicit Locals(Subject &Lowered) : Part(Lowered) {}

  Slot &add(const clang::ValueDecl &Variable, std::string Name);
  /// Adds the names that `Declaration` binds, which have no storage.
  void addBindings(const clang::DecompositionDecl &Whole,
                   const Code &Declaration);
  /// Null if the variable is left as it is.
  const Slot *slotOf(const clang::ValueDecl *Variable) const {
    return Slots.lookup(Variable);
  }
  /// What gives the storage of `D` the alignment that was asked for.
  Code alignmentFor(const Declarator &D) const;
  void setType(Slot &Variable, const Declarator &D, const Code &Value);
  /// `Value` is the initialiser with its brackets, or without its equals sign.
  Initializer initializerOf(const Declarator &D, const Node *Init,
                            const Code &Value, const Slot &Variable);

  /// Whether something declared at `Token` is in scope at a later step.
  bool isNeededLater(unsigned Token, const Scope &In) const;
  /// Whether other files may have this function too, and a static in `Range`
  /// with it. Their machines can have other names, so it must be hoisted.
  bool sharesStaticIn(TokenRange Range) const;
  bool isSharedWithOtherFiles() const;
  /// Runs `Fill` with all that is declared before `End` counted as needed.
  void hoistingAllBefore(unsigned End, Builder::Action Fill);

  /// Whether the slot of `D` has the type that Clang deduced for it.
  bool isDeducedByName(const Declarator &D) const;

private:
  Code deducedType(const Declarator &D, const Code &Value) const;

  llvm::DenseMap<const clang::ValueDecl *, Slot *> Slots;
  unsigned NeededUntil = 0;
};

/// The type that the user wrote for a variable, which may hold `auto`.
inline clang::QualType writtenType(const Declarator &D) {
  return D.Variable->getTypeSourceInfo()->getType();
}

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_LOCALS_H
