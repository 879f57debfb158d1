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

  /// What stands for `E`, if that gives the name of the function it is in.
  std::optional<Code> callerName(const clang::Expr &E, unsigned Token);

private:
  std::optional<Code> dependentName(const Implied &Name, unsigned Token);

  HiddenTypes &Types;
  std::string FunctionName;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_UNWRITTEN_H
