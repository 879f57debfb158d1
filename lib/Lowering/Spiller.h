//===- Spiller.h - Takes expressions apart ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In an expression, what is evaluated before the last suspension becomes
/// steps, and what follows stays in place: the *residual*.
///
///  - An expression is *early* if it is evaluated in a step. Its temporaries
///    must then outlive that step, so they get slots.
///  - An operand is *spilled* if its value is saved in a slot, because another
///    operand's steps come before its consumer.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_SPILLER_H
#define MOVENEXT_LIB_LOWERING_SPILLER_H

#include "Aggregates.h"
#include "Allocations.h"
#include "Assumptions.h"
#include "Awaits.h"
#include "Conversions.h"
#include "Defaults.h"
#include "Packs.h"

namespace movenext {

struct OperandFacts;

class Spiller : Part {
public:
  Spiller(Subject &Lowered, TemporarySlots &Temporaries, HiddenTypes &Types,
          Unwritten &Implicit);

  /// Adds the steps for `N`, and gives its residual. With `SpillAll`, that has
  /// only saved values for operands.
  Code lower(const Node &N, bool Early, bool SpillAll = false);
  /// The same, and also what the consumer of `N` does to it.
  Code operand(const Node &N, Demand D);
  /// Lowers all the operands of `N`, of which the first `Sequenced` have an
  /// order, and gives the residual of `N`.
  Code lowerOperands(const Node &N, unsigned Sequenced, bool Early,
                     bool SpillAll = false);
  /// `Before` is called ahead of the steps of each operand.
  Replacements operands(const Node &N, unsigned Sequenced, bool Early,
                        bool SpillAll = false,
                        llvm::function_ref<void(const Node &)> Before = {});

  /// Evaluates all of `N` in steps: into a slot, into a flag, or for nothing.
  Slot &save(const Node &N, Scope &Owner,
             Slot::Role Is = Slot::Role::Temporary);
  Slot &saveMaybeVoid(const Node &N);
  Code saveCondition(const Node &N);
  void discard(const Node &N);
  /// Saves what the consumer makes of `Value`, which is the residual of `N`: a
  /// copy, or a conversion's result.
  Code saveConsumed(const Node &N, const Code &Value, bool Ordered);

  void lowerExpressionStatement(const clang::Expr *E);

  TemporarySlots &Temporaries;
  HiddenTypes &Types;
  Unwritten &Implicit;
  Aggregates Lists;
  Conversions Converting;
  Defaults Omitted;
  Packs Expansions;
  /// Makes an object from the last expression of a statement expression.
  using Taker = llvm::function_ref<void(const Code &)>;
  /// Lowers a statement expression, which is not the spiller's business.
  std::function<void(const Node &, Taker)> LowerBlock;
  /// Whether `N` is one whose value is an object in every instantiation.
  bool isObjectBlock(const Node &N) const;

private:
  Code lowerOperation(const Node &N, bool Early, bool SpillAll);
  Code lowerComma(const Node &N, bool Early);
  Code lowerLogical(const Node &N, bool Early);
  Code lowerConditional(const Node &N, bool Early);
  Code lowerElvis(const Node &N, bool Early);
  Code lowerLambda(const Node &N, bool Early);
  std::optional<Code> saveCapture(const Node &Lambda,
                                  const clang::LambdaCapture &Capture);
  OperandFacts factsOf(const Node &N, Demand D);
  Code followArrows(const Node &N, Code Value);
  Slot *saveBlock(const Node &N, Scope &Owner, Slot::Role Is);
  Code lowerBlock(const Node &N);
  Slot &saveArray(const Node &N, Scope &Owner, Slot::Role Is);
  Code saveUnlessImmovable(const Node &N, Scope &Owner);

  Awaits Suspensions;
  Allocations News;
  Assumptions Assuming;
};

/// `Value`, the residual of `N`, as a bool.
Code asBool(const Node &N, const Code &Value);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SPILLER_H
