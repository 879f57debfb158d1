//===- Awaits.h - Awaits and yields -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_AWAITS_H
#define MOVENEXT_LIB_LOWERING_AWAITS_H

#include "SpillerPart.h"

namespace movenext {

/// Whether the await_suspend of `Suspend` returns a handle.
bool transfers(const clang::CoroutineSuspendExpr &Suspend);

/// Stands for a closure type that calls one of these operators co_await.
Slot &finderOf(Subject &Lowered,
               llvm::ArrayRef<const clang::NamedDecl *> Operators,
               unsigned Token);

class Awaits : SpillerPart {
public:
  using SpillerPart::SpillerPart;

  /// Adds the steps up to the suspension, and gives the call of await_resume.
  Code lower(const Node &N);

private:
  enum class Transforms : std::uint8_t { Always, Never, Unknown };

  Transforms transformsOf(const Node &N) const;
  Code awaitOperand(const Node &N, bool Held);
  Code transformCall(const Node &N, const Code &Argument);
  Code convertAwaitable(const Node &N, const Code &Value);
  bool convertsAwaitable(const Node &N) const;
  Code operatorCall(const clang::CallExpr &Operator, const Code &Awaitable);
  bool canHaveField(const Node &N) const;
  bool passesThrough(const Node &N, const Code &Argument) const;
  Code fieldOperand(const Node &N, AwaitField::Call &Calls);
  bool describeResults(const Node &N, Slot &Field) const;
  void lowerInField(const Node &N, Suspension &Point);

  void lowerKnown(const Node &N, const Node &Shape, Suspension &Point);
  Code openOperand(const Node &N);
  void lowerOpen(const Node &N, Suspension &Point);
  bool needsFinder(const Node &N) const;
  bool isPinnedAwaiter(const Node &N) const;
  Code operatorFinder(const Node &N);
  llvm::SmallVector<const clang::NamedDecl *>
  visibleOperators(const Node &N) const;

  Code lowerInValue(const Node &N);

  bool AssertedNoTransform = false;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_AWAITS_H
