//===- Defaults.h - The temporaries of unwritten code -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_DEFAULTS_H
#define MOVENEXT_LIB_LOWERING_DEFAULTS_H

#include "SpillerPart.h"
#include "Unwritten.h"

namespace movenext {

/// Writes out what an early expression implies, so that its temporaries can
/// have slots. What cannot be written is left as it is, for the ledger to
/// judge.
class Defaults : SpillerPart {
public:
  Defaults(Subject &Lowered, Spiller &Spill, TemporarySlots &Temporaries,
           HiddenTypes &Types, Unwritten &Implicit)
      : SpillerPart(Lowered, Spill, Temporaries, Types), Implicit(Implicit) {}

  using Picker = llvm::function_ref<const clang::Expr *(const Evaluation &)>;

  /// The default arguments that must be written for the call that `CallOf`
  /// picks.
  Code arguments(const Node &N, Picker CallOf);
  /// The expression that `PartOf` picks, such as a default member initialiser
  /// of `Object`.
  std::optional<Code> expression(const Node &N, Picker PartOf,
                                 const Code &Object);
  /// `Value`, or the call of the constructor that converts it, if that comes
  /// after `Conversions` others and has default arguments to write.
  Code construction(const Node &N, const Code &Value, unsigned Conversions);
  /// A comparison that is rewritten with `<=>`, if that makes a temporary.
  std::optional<Code> comparison(const Node &N);

private:
  using Speaker = llvm::function_ref<std::optional<Code>(
      const Implied &, const Unwritten::Keeper &)>;
  std::optional<Code> keeping(const Node &N, Picker PartOf, Speaker Speak);
  std::optional<Code> appended(const Node &N, Picker CallOf);

  Unwritten &Implicit;
};

/// `Close`, a call's last token, with `More` arguments before it.
Code withArguments(unsigned Close, const Code &More, const Tokens &Stream);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_DEFAULTS_H
