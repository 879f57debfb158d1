//===- Unwritten.h - Writes out what the user did not -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_UNWRITTEN_H
#define MOVENEXT_LIB_LOWERING_UNWRITTEN_H

#include "HiddenTypes.h"

namespace movenext {

/// One expression that nobody wrote in the body, such as a default argument, as
/// each instantiation has it.
struct Implied {
  llvm::SmallVector<unsigned, 1> Instantiations;
  llvm::SmallVector<const clang::Expr *, 1> Versions;
  /// The call in the body that the versions are of, if they are calls.
  const Node *Call = nullptr;
};

/// Spells implied expressions so that one text suits all the instantiations.
class Unwritten : Part {
public:
  Unwritten(Subject &Lowered, HiddenTypes &Types)
      : Part(Lowered), Types(Types) {}

  /// What to do about the temporaries inside the expression.
  struct Keeper {
    /// Whether a part, in the version at `Position`, needs a slot.
    llvm::function_ref<bool(unsigned Position, const clang::Expr &)> Needs;
    /// Gives the part a slot of `Type`, and says what stands for it.
    llvm::function_ref<Code(const Implied &, const Code &Type,
                            const Code &Value)>
        Keep;
    /// The text will not be used, so nothing may be declared for it.
    bool IsTrial = false;

    /// One that fills no slot.
    Keeper trial() const;
  };

  /// `Token` is the place in the body that it belongs to, and `Object` is what
  /// `*this` means in it.
  std::optional<Code> spell(const Implied &Whole, unsigned Token,
                            const Keeper *Keeps = nullptr,
                            const Code &Object = {});
  /// The default arguments of `Calls`, up to the last that makes a temporary
  /// which needs a slot, or asks for its caller's name. Empty if there are
  /// none.
  std::optional<Code> defaultArguments(const Implied &Calls, unsigned Token,
                                       const Keeper *Keeps = nullptr);
  std::optional<Code> typeOf(const Implied &Part, unsigned Token);

  /// The brackets for the variable at `Name`, which has none, if its
  /// constructor asks for its caller's name.
  Code callerArguments(unsigned Name);
  /// What stands for `E`, if that gives the name of the function it is in.
  std::optional<Code> callerName(const clang::Expr &E, unsigned Token);

private:
  const clang::TypeSourceInfo *constructedType(const Node *N,
                                               unsigned Token) const;
  Code asParameter(const Implied &Argument, const Code &Value, unsigned Token);
  bool keepDeducedClass(const Implied &Calls, unsigned Token);
  bool canSpell(const Implied &Whole, unsigned Token, const Keeper *Keeps);
  std::optional<Code> spellInSlot(const Implied &Argument, unsigned Token,
                                  const Keeper &Keeps);
  std::optional<Code> dependentName(const Implied &Name, unsigned Token);

  HiddenTypes &Types;
  std::string FunctionName;
  /// The names of the class templates whose arguments have been written out.
  std::set<TokenRange> DeducedClasses;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_UNWRITTEN_H
